import { body, figure, jewel, placed, sway, tint, twinkle } from "./figure";
import { disc } from "./shapes";

export const starfish = figure(
  {
    name: "starfish",
    label: "Starfish",
    meaning: "Five even arms: it stands for weighing things from every side.",
    accent: "#ff8a80",
  },
  sway(
    0,
    0,
    0.09,
    0,
    body(
      "M0-104Q8-104 14-76Q20-44 28-38Q38-34 68-37Q98-39 99-32Q101-24 77-10Q48 6 45 15Q44 26 56 53Q67 80 61 84Q55 89 33 70Q9 47 0 47Q-9 47-33 70Q-55 89-61 84Q-67 80-56 53Q-44 26-45 15Q-48 6-77-10Q-101-24-99-32Q-98-39-68-37Q-38-34-28-38Q-20-44-14-76Q-8-104 0-104Z",
    ),
    tint(disc(0, 0, 10)),
    ...[0, 1, 2, 3, 4].map((arm) =>
      placed(
        0,
        0,
        1,
        arm * 0.4 * Math.PI,
        twinkle(
          arm * 0.4 * Math.PI,
          jewel(disc(0, -26, 5.5), disc(0, -45, 4.5), disc(0, -63, 3.5), disc(0, -79, 2.5)),
        ),
      ),
    ),
  ),
);
