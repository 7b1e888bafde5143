import { body, dark, figure, jewel, paired, placed, sway, trim, veil } from "./figure";
import { disc, leaf, limb } from "./shapes";

export const cerberus = figure(
  {
    name: "cerberus",
    label: "Cerberus",
    meaning: "A hound with three heads: it stands for telling one voice from another.",
    accent: "#ff8c42",
  },
  sway(36, 86, 0.14, 0, veil(limb("36 88 6,70 84 5,86 64 4,82 44 1"))),
  paired(body(limb("30 68 18,42 84 14,56 98 6"), limb("14 24 22,50 -12 17"))),
  body(limb("0 -40 19,0 16 34,0 66 24")),
  paired(body(limb("22 34 12,19 70 8,19 96 7,23 101 8"))),
  paired(
    sway(
      36,
      0,
      0.07,
      1,
      placed(
        56,
        -22,
        1,
        0.1,
        body("M-18 8L-20-16L-16-48L0-24Q14-24 20-13L48-7Q52 2 44 7L20 9L40 18Q30 26 6 20Z"),
        jewel(leaf(6, -12, 19, -8, 3)),
        dark(disc(45, -3, 4)),
      ),
      trim("M32-10Q36 6 54 10"),
    ),
  ),
  sway(
    0,
    -24,
    0.05,
    3,
    trim("M-20-16Q0-2 20-16"),
    body("M0-80L11-79L27-108L29-68Q30-52 15-40L11-22Q0-14-11-22L-15-40Q-30-52-29-68L-27-108L-11-79Z"),
    paired(jewel(leaf(6, -56, 20, -64, 3.2))),
    dark(disc(0, -30, 7, 5)),
  ),
);
