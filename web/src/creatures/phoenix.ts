import { body, dark, figure, jewel, paired, sway, tint, veil } from "./figure";
import { disc, leaf, limb } from "./shapes";

export const phoenix = figure(
  {
    name: "phoenix",
    label: "Phoenix",
    meaning: "A bird of flame: it stands for beginning each day anew.",
    accent: "#ffa500",
  },
  sway(
    0,
    24,
    0.1,
    1,
    paired(tint(limb("2 24 3,16 56 7,42 76 7,58 68 3,54 56 1"))),
    jewel("M0 26C18 56-2 70 12 88Q12 104-2 118Q2 102-10 90C-20 70-6 56 0 26Z"),
  ),
  paired(
    sway(
      -8,
      -4,
      0.09,
      0,
      tint(leaf(-38, -26, -84, -92, 8, -9), leaf(-34, -20, -104, -62, 8, -9)),
      veil(leaf(-28, -14, -106, -30, 8, -8), leaf(-20, -8, -92, 0, 8, -7), leaf(-10, -2, -66, 22, 7, -6)),
      body("M-4-16Q-40-16-60-52Q-66-30-54-22Q-62-8-42-4Q-40 12-4 14Z"),
    ),
  ),
  tint(leaf(0, -68, -26, -94, 5, -4), leaf(2, -68, -6, -106, 5, -4)),
  body(limb("0 34 3,0 2 16,-3 -28 9,-1 -50 7,4 -62 10")),
  jewel("M12-69Q26-68 30-56L12-56Z"),
  dark(disc(6, -64, 2.8)),
);
