import { body, figure, jewel, line, sway, tint, twinkle } from "./figure";
import { disc, limb, sparkle } from "./shapes";

export const fairy = figure(
  {
    name: "fairy",
    label: "Fairy",
    meaning: "A small figure with a wand: it stands for a light touch.",
    accent: "#ffb3e6",
  },
  sway(
    -2,
    -30,
    0.12,
    0,
    tint("M-2-32C-14-80-60-108-88-88C-98-56-50-28-2-32Z", "M-2-28C-40-32-82-12-74 16C-48 28-16 2-2-28Z"),
    line("M-6-35Q-40-54-68-80M-8-25Q-36-14-58 6"),
  ),
  sway(
    10,
    20,
    0.07,
    2,
    body(limb("6 24 7,4 58 5,-22 76 3,-34 88 1.5"), limb("18 24 7,22 62 5,12 94 3,12 110 1.5")),
  ),
  body(
    limb("10 -40 9,13 -26 10,10 -8 6"),
    "M4-12L17-10Q34 8 42 34L26 28L18 42L6 30L-8 40L-10 26L-24 28Q-12 2 4-12Z",
    disc(14, -68, 13, 14),
    limb("12 -58 4,11 -44 4"),
    limb("16 -40 5,40 -32 3.5,58 -46 3"),
  ),
  tint(disc(2, -88, 8), "M27-72C22-90-2-86 0-62Q12-66 16-76Z"),
  line("M56-42L74-74"),
  jewel(sparkle(77, -80, 20)),
  twinkle(2, jewel(sparkle(94, -40, 9))),
  twinkle(4, jewel(sparkle(76, -10, 7))),
);
