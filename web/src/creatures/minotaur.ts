import { body, dark, figure, jewel, line, paired, pulse, sway, trim } from "./figure";
import { disc, leaf } from "./shapes";

export const minotaur = figure(
  {
    name: "minotaur",
    label: "Minotaur",
    meaning: "A bull's head on broad shoulders: it stands for keeping guard.",
    accent: "#ffd9a0",
  },
  pulse(
    0.04,
    body(
      "M-30-6Q-44 14-70 20C-96 28-98 60-90 74L-62 72L-50 96Q0 108 50 96L62 72L90 74C98 60 96 28 70 20Q44 14 30-6Z",
    ),
    paired(line("M62 72Q56 58 60 44M0 68Q20 88 52 72")),
  ),
  sway(
    0,
    10,
    0.05,
    0,
    paired(jewel("M26-58C56-54 76-66 68-102C102-68 80-32 32-38Z"), body(leaf(30, -32, 68, -20, 8))),
    body("M0-66Q34-68 38-42Q38-16 24 6C34 34 18 42 0 42S-34 34-24 6Q-38-16-38-42Q-34-68 0-66Z"),
    line("M-22 10Q0-2 22 10M-14-62L0-46L14-62"),
    paired(dark(leaf(9, -20, 32, -32, 6), disc(11, 21, 4.5, 5.5)), jewel(disc(20, -26, 3.2))),
    trim("M-8 30A13 13 0 1 0 8 30"),
  ),
);
