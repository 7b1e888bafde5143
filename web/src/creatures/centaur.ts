import { body, figure, jewel, line, sway, tint, trim, veil } from "./figure";
import { disc, leaf, limb } from "./shapes";

export const centaur = figure(
  {
    name: "centaur",
    label: "Centaur",
    meaning: "An archer who is half horse: it stands for judgement joined to strength.",
    accent: "#ffc27a",
  },
  sway(-66, 18, 0.13, 0, tint(leaf(-66, 16, -104, 66, 10, -12), leaf(-66, 16, -88, 76, 6, -8))),
  veil(limb("-40 36 12,-30 62 7,-38 78 4,-28 102 3.5")),
  sway(18, 34, 0.1, 2, veil(limb("18 32 10,50 40 5,56 46 4,46 70 3.5"))),
  body(
    limb("-50 28 19,-20 31 17,12 28 20"),
    limb("-52 34 16,-54 60 8,-68 76 4,-68 102 4"),
    limb("14 38 11,16 70 5,16 88 3.5,18 102 4"),
    limb("16 20 16,16 -8 11,14 -40 16"),
    disc(16, -78, 11, 13),
    limb("14 -66 5,14 -54 6"),
    limb("20 -48 7,48 -48 5,78 -50 3.5"),
    limb("8 -48 7,-26 -54 5"),
  ),
  body(limb("-26 -54 5,12 -52 3.5")),
  tint(leaf(20, -90, -12, -72, 6, -5)),
  line("M56-100L14-52L56 0"),
  jewel("M54-104C92-80 92-20 54 4C84-24 84-76 54-104Z", "M96-59l18 7-18 7Z"),
  trim("M14-52H98M4 6q12 6 26 0"),
);
