import { body, figure, jewel, paired, placed, sway, tint, trim } from "./figure";
import { disc, leaf, limb } from "./shapes";

const head = [
  tint(leaf(0, -4, -16, -20, 4)),
  body("M-9-4C-6-16 14-14 22-9L38-4Q36 1 14 2L32 11Q16 16 0 9Q-10 5-9-4Z"),
  jewel(disc(10, -5, 3)),
];

export const hydra = figure(
  {
    name: "hydra",
    label: "Hydra",
    meaning: "Many heads on one body: it stands for watching several things at once.",
    accent: "#7cf29a",
  },
  paired(
    sway(16, 60, 0.06, 0, body(limb("14 66 12,48 50 9,56 22 7,72 6 7")), placed(72, 6, 0.9, 0.15, ...head)),
    sway(
      10,
      50,
      0.06,
      2,
      body(limb("8 56 12,28 14 9,26 -28 8,46 -56 7")),
      placed(46, -56, 0.95, -0.2, ...head),
    ),
  ),
  sway(
    0,
    50,
    0.05,
    4,
    body(limb("0 56 13,-4 10 10,3 -34 8,-8 -72 8,-6 -90 7")),
    placed(-6, -90, 0.95, -0.35, ...head),
  ),
  body(limb("-20 84 14,30 88 12,62 84 7,82 70 1"), "M-44 90C-48 34 48 34 44 90Q0 106-44 90Z"),
  trim("M-14 64q14 7 28 0M-18 78q18 8 36 0"),
);
