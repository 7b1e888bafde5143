import { body, dark, figure, jewel, paired, sway, tint } from "./figure";
import { disc, leaf, limb } from "./shapes";

export const kraken = figure(
  {
    name: "kraken",
    label: "Kraken",
    meaning: "Eight reaching arms: it stands for pulling out what matters.",
    accent: "#3fe8ea",
  },
  paired(
    sway(20, 0, 0.08, 0, body(limb("18 0 9,52 -4 8,72 -30 6,70 -60 4,86 -74 3,96 -60 1"))),
    sway(
      20,
      8,
      0.08,
      1.5,
      body(limb("16 8 9,52 26 8,86 18 6,108 28 4,104 46 2.5,92 42 1")),
      jewel(disc(52, 27, 2.6), disc(70, 23, 2.3), disc(87, 18, 2)),
    ),
    sway(
      12,
      14,
      0.08,
      3,
      body(limb("12 12 9,34 46 8,52 76 6,74 84 4,82 68 2.5,72 62 1")),
      jewel(disc(33, 45, 2.6), disc(42, 61, 2.3), disc(53, 76, 2)),
    ),
    sway(6, 14, 0.08, 4.5, body(limb("6 14 8,12 52 7,12 84 5,24 106 3,38 100 1"))),
  ),
  body("M0-108C40-100 54-56 28-28C40-8 32 22 0 24C-32 22-40-8-28-28C-54-56-40-100 0-108Z"),
  paired(dark(disc(17, -6, 10, 9)), jewel(leaf(9, -2, 26, -11, 5))),
  tint(disc(0, -78, 6), disc(-15, -60, 4), disc(14, -56, 4.5)),
);
