import { body, figure, jewel, line, paired, pulse, tint, trim } from "./figure";
import { disc, leaf, limb } from "./shapes";

export const lunaMoth = figure(
  {
    name: "luna-moth",
    label: "Luna moth",
    meaning: "Pale wings with long tails: it stands for letting old things fade.",
    accent: "#e0e0ff",
  },
  pulse(
    0.16,
    paired(
      body("M4-12C40-16 72 4 62 32C54 50 36 52 38 76Q40 94 52 104Q36 116 26 92C18 66 6 40 4-12Z"),
      body("M4-36C34-64 80-78 108-66C104-36 84-2 62 0Q28 0 4-14Z"),
      trim("M8-39C36-63 78-76 105-66"),
      line("M12-24L44-32M10-4L26 14"),
      jewel("M66-48a12 12 0 1 0 10 19a11 11 0 0 1-10-19Z"),
      tint(disc(38, 22, 7)),
    ),
  ),
  paired(tint(leaf(3, -52, 26, -92, 5, -4))),
  body(limb("0 -44 7,0 -24 10,0 6 7,0 30 2")),
);
