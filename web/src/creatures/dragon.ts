import { body, figure, jewel, line, sway, tint, trim, twinkle, veil } from "./figure";
import { leaf, limb } from "./shapes";

export const dragon = figure(
  {
    name: "dragon",
    label: "Dragon",
    meaning: "Spread wings and a breath of fire: it stands for forging links.",
    accent: "#ff5470",
  },
  sway(
    0,
    14,
    0.08,
    0,
    veil("M6 16L-6-44L-22-92Q-70-92-108-48Q-84-54-78-26Q-56-36-46-6Q-26-14-20 22Z"),
    line("M-22-92L-78-26M-22-92L-46-6"),
    body(limb("4 16 6,2 -36 4,-22 -92 3")),
  ),
  sway(
    -24,
    48,
    0.07,
    2,
    body(limb("-16 44 16,-54 58 10,-74 82 7,-56 102 4,-24 102 2")),
    jewel("M-30 92L-6 100L-28 112L-24 102Z"),
  ),
  tint(leaf(38, -66, 14, -92, 4), leaf(46, -68, 34, -98, 4)),
  body(
    limb("-20 44 18,12 34 23,34 8 15,30 -26 10,40 -56 10"),
    limb("-12 48 14,6 68 8,-4 82 5,14 86 3"),
    limb("26 34 9,44 50 5,60 42 4,66 50 2"),
    "M30-62Q42-78 58-68L82-62Q86-54 78-53L56-52L74-40Q56-36 36-46Z",
  ),
  trim("M36-16h6M39-2h7M36 12l8 3"),
  jewel(leaf(46, -64, 58, -61, 2.6)),
  twinkle(0, tint("M76-47Q100-54 112-34Q104-36 102-34Q116-22 110-2Q104-16 96-16Q84-26 76-47Z")),
);
