import { body, dark, figure, line, sway, tint, trim, twinkle } from "./figure";
import { disc, limb } from "./shapes";

export const siren = figure(
  {
    name: "siren",
    label: "Siren",
    meaning: "A singer with a fish's tail: it stands for an ear that is always open.",
    accent: "#b794ff",
  },
  sway(
    4,
    -80,
    0.07,
    1,
    tint("M18-86C6-108-20-98-24-78S-44-58-64-60Q-52-46-34-52Q-44-34-62-30C-30-20-8-44 0-62Z"),
  ),
  sway(-52, 58, 0.14, 0, tint("M-50 62C-78 64-100 48-106 22Q-82 22-68 38Q-70 12-50-4C-38 18-40 42-50 62Z")),
  body(
    limb("4 -42 13,10 -24 13,8 -4 10,18 22 19,16 56 18,-10 82 12,-40 80 7,-52 58 4"),
    disc(7, -76, 13, 15),
    limb("5 -66 5,4 -50 5"),
    limb("12 -44 6,32 -24 4.5,54 -34 3.5,64 -42 2"),
  ),
  line("M0 14Q16 22 32 8M6 38q7 8 14 0q7 8 14 0M2 56q7 8 14 0"),
  dark(disc(13, -78, 2.4)),
  twinkle(0, trim("M38-82q7 10 0 20")),
  twinkle(1, trim("M54-90q12 17 2 35")),
  twinkle(2, trim("M70-94q20 24 6 50")),
);
