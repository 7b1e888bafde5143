import { body, dark, figure, jewel, line, paired, sway, tint, trim } from "./figure";
import { leaf, limb } from "./shapes";

export const basilisk = figure(
  {
    name: "basilisk",
    label: "Basilisk",
    meaning: "A crowned serpent with a hard stare: it stands for telling safe from unsafe.",
    accent: "#c6ff4d",
  },
  sway(50, 86, 0.1, 2, body(limb("40 88 11,78 78 8,92 54 4,86 34 1"))),
  body(limb("-50 88 14,0 93 15,48 87 13")),
  body(limb("-38 66 12,0 70 13,38 64 12")),
  sway(
    0,
    62,
    0.05,
    0,
    body("M0-70C64-72 68-18 26 12L0 34L-26 12C-68-18-64-72 0-70Z"),
    paired(tint(leaf(36, -46, 26, -2, 6, 4))),
    body(limb("0 -44 15,-4 0 14,10 34 13,-4 62 13")),
    line("M-13 4h19M-8 18h19M0 32h19M-2 46h18"),
    jewel("M-19-76L-27-104L-10-91L0-114L10-91L27-104L19-76Z"),
    trim("M0-24v12l-6 8m6-8 6 8"),
    body("M0-76Q28-76 26-54Q20-36 9-25H-9Q-20-36-26-54Q-28-76 0-76Z"),
    paired(dark(leaf(3, -47, 25, -62, 7)), jewel(leaf(6, -49, 22, -60, 3.6))),
  ),
);
