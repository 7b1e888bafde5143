import { body, dark, figure, jewel, line, paired, sway, trim, veil } from "./figure";
import { disc } from "./shapes";

export const owl = figure(
  { name: "owl", label: "Owl", meaning: "Two wide eyes: it stands for watching quietly.", accent: "#ffd700" },
  veil("M-18 72L-14 106L0 100L14 106L18 72Z"),
  body(disc(0, 22, 52, 62)),
  paired(sway(44, -14, 0.06, 0, body("M44-18C76 4 70 54 42 82C30 52 28 10 44-18Z"))),
  line("M-18 22l6 7 6-7M6 22l6 7 6-7M-6 40l6 7 6-7M-18 54l6 7 6-7M6 54l6 7 6-7M-66 90Q0 82 70 90"),
  paired(trim("M12 80v10M21 79v11")),
  sway(
    0,
    -10,
    0.06,
    1,
    body("M0-76Q24-80 38-76L62-98Q66-74 58-60C72-20 44 4 0 4S-72-20-58-60Q-66-74-62-98L-38-76Q-24-80 0-76Z"),
    paired(
      dark(disc(26, -40, 22)),
      jewel(disc(26, -40, 14)),
      dark(disc(26, -40, 8)),
      line("M0-42Q12-68 50-72"),
    ),
    jewel("M0-30l7 9-7 16-7-16Z"),
  ),
);
