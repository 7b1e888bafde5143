type Fields = Record<string, unknown>;

const DEEDS = {
  added: ["Cards added", "added"],
  retitled: ["Cards retitled", "retitled"],
  described: ["Cards described", "described"],
  noted: ["Notes on cards", "left a note on"],
  moved: ["Cards moved", "moved"],
  claimed: ["Cards claimed", "claimed"],
  renewed: ["Claims renewed", "renewed the claim on"],
  released: ["Cards released", "released"],
  closed: ["Cards closed", "closed"],
  reopened: ["Cards reopened", "reopened"],
  deleted: ["Cards deleted", "deleted"],
};

const titled = (label: unknown) => (typeof label === "string" ? ` “${label}”` : "");

export const BOARD_TOPICS = {
  "board.named": {
    name: "Boards",
    tell: (_: Fields, __: Fields, name: unknown) => `A board${titled(name)} was begun`,
  },
  ...Object.fromEntries(
    Object.entries(DEEDS).map(([deed, [name = deed, verb]]) => [
      `card.${deed}`,
      {
        name,
        tell: ({ by, card }: Fields, _: Fields, title: unknown) =>
          `${by} ${verb} card #${(card as Fields).number}${titled(title)}`,
      },
    ]),
  ),
};
