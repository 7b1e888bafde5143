import { body, dark, figure, placed, sway, tint, veil } from "./figure";
import { disc, leaf, limb } from "./shapes";
import { wing } from "./wing";

export const pegasus = figure(
  {
    name: "pegasus",
    label: "Pegasus",
    meaning: "A horse with wings: it stands for carrying things safely from place to place.",
    accent: "#9fd8ff",
  },
  sway(-62, 16, 0.13, 1, tint(leaf(-62, 16, -116, 34, 9, -10), leaf(-62, 16, -106, 52, 6, -8))),
  sway(28, 26, 0.1, 2, veil(limb("28 24 9,62 22 5,70 24 4,94 42 3.5"))),
  sway(-38, 32, 0.1, 4, veil(limb("-38 32 13,-32 58 7,-50 74 4,-52 100 3.5"))),
  tint(leaf(54, -54, 18, -30, 7, -6), leaf(44, -40, 14, -8, 6, -5)),
  body(
    limb("-46 26 19,-14 29 17,20 23 21"),
    limb("24 18 18,42 -14 13,54 -42 10"),
    limb("58 -44 11,72 -32 9,88 -18 6"),
    leaf(54, -48, 52, -70, 4),
    limb("26 32 10,52 48 5,58 54 4,44 78 3.5"),
    limb("-48 30 16,-56 54 8,-76 64 4,-90 88 3.5"),
  ),
  dark(disc(66, -43, 2.8)),
  placed(2, 12, 1.05, -0.05, wing),
);
