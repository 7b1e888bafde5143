import { body, dark, figure, jewel, line, sway, tint, twinkle } from "./figure";
import { disc, leaf, sparkle } from "./shapes";

export const unicorn = figure(
  {
    name: "unicorn",
    label: "Unicorn",
    meaning: "One bright horn: it stands for turning one thing into another.",
    accent: "#f0b6ff",
  },
  sway(
    0,
    -50,
    0.05,
    0,
    tint(
      leaf(6, -58, -72, -36, 11, -14),
      leaf(-8, -50, -92, 4, 12, -14),
      leaf(-24, -28, -96, 48, 12, -12),
      leaf(-36, 4, -84, 88, 11, -9),
    ),
  ),
  jewel("M24-56L78-108L38-44Z"),
  body(
    "M-54 88C-58 30-48-34-6-52L-10-84Q8-76 12-57Q32-56 42-38L80 10Q88 24 76 34Q62 42 52 28Q42 18 26 14Q16 12 10 4C8 34 34 56 36 84Q-8 108-54 88Z",
  ),
  line("M10 4Q0-6 2-20M60 28l10 4"),
  tint(leaf(8, -58, 44, -30, 6, 3)),
  dark(leaf(20, -28, 35, -20, 4), disc(72, 17, 3)),
  twinkle(0, jewel(sparkle(88, -66, 13))),
  twinkle(3, jewel(sparkle(42, -98, 9))),
);
