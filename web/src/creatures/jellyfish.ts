import { body, figure, line, pulse, sway, tint } from "./figure";
import { leaf, limb } from "./shapes";

export const jellyfish = figure(
  {
    name: "jellyfish",
    label: "Jellyfish",
    meaning: "A bell with trailing threads: it stands for catching what drifts by.",
    accent: "#ff69b4",
  },
  sway(
    0,
    -20,
    0.07,
    1,
    line(
      "M-58-16C-72 20-42 40-60 84M-36-14C-48 30-24 60-40 104M58-16C48 20 74 44 58 86M36-14C28 30 52 62 38 104",
    ),
  ),
  sway(
    0,
    -20,
    0.11,
    2,
    tint(
      limb("-14 -16 7,-20 14 7,-10 42 6,-20 72 4,-13 100 1"),
      limb("14 -16 7,9 16 7,20 46 6,10 78 4,17 112 1"),
    ),
  ),
  pulse(
    0.09,
    body("M-72-24C-76-116 76-116 72-24Q60-8 48-20Q36-4 24-17Q12-2 0-16Q-12-2-24-17Q-36-4-48-20Q-60-8-72-24Z"),
    line("M-52-50Q-46-74-22-80"),
    tint(leaf(0, -30, 0, -70, 8), leaf(-6, -30, -32, -58, 7), leaf(6, -30, 32, -58, 7)),
  ),
);
