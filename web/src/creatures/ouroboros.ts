import { body, dark, figure, jewel, placed, sway, tint, twinkle } from "./figure";
import { disc, leaf, limb } from "./shapes";

export const ouroboros = figure(
  {
    name: "ouroboros",
    label: "Ouroboros",
    meaning: "A serpent that bites its tail: it stands for work that comes round again.",
    accent: "#50c878",
  },
  sway(
    0,
    0,
    0.09,
    0,
    body(
      limb(
        "-8 -76 14,-52 -58 15,-77 -12 15,-66 42 14,-22 75 13,32 71 12,70 34 10,76 -18 8,56 -56 5,22 -74 2",
      ),
    ),
    tint(leaf(-18, -88, -54, -102, 6), leaf(-28, -82, -64, -84, 5)),
    body("M-30-84C-16-108 20-104 50-88Q52-82 44-80L10-75L38-58Q20-48-4-56Q-32-58-30-84Z"),
    dark(disc(6, -88, 7, 5.5)),
    jewel(disc(6, -88, 3.6)),
    ...Array.from({ length: 9 }, (_, scale) =>
      placed(0, 0, 1, -0.75 - scale * 0.52, twinkle(scale, jewel(leaf(-9, -77, 9, -77, 5 - scale * 0.35)))),
    ),
  ),
);
