import { body, dark, figure, jewel, line, placed, sway, trim, veil } from "./figure";
import { leaf, limb } from "./shapes";
import { wing } from "./wing";

export const griffin = figure(
  {
    name: "griffin",
    label: "Griffin",
    meaning: "An eagle's head on a lion's body: it stands for checking with a sharp eye.",
    accent: "#f3e2b3",
  },
  sway(
    -58,
    72,
    0.1,
    2,
    body(limb("-54 80 4,-88 74 3,-98 48 3,-88 24 2.5")),
    jewel(leaf(-90, 30, -82, -4, 9)),
  ),
  placed(-2, 8, 0.98, -0.22, wing),
  veil(limb("34 20 10,62 30 6,80 12 5")),
  trim("M80 12l14-6M80 12l15 4M80 12l6-13"),
  body(
    limb("-38 66 26,-10 40 22,20 14 27"),
    limb("24 8 24,28 -26 18,36 -54 19"),
    limb("24 30 13,30 66 8,30 92 6,44 96 5"),
    leaf(30, -62, 6, -86, 6),
    limb("-44 90 8,-20 95 6,0 96 6"),
  ),
  line("M-38 46C-10 46-4 72-22 88"),
  trim("M6-8l9 14 7-12 9 15 7-15 8 10"),
  jewel("M50-68C72-72 86-56 78-32Q72-46 50-42Q56-54 50-68Z"),
  dark(leaf(33, -62, 50, -56, 4.5)),
);
