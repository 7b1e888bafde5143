import { expect, test } from "vitest";
import { CREATURES, creatureOf } from "./index";

test("each of the eighteen creatures can be chosen by its name", () => {
  const chosen = CREATURES.map(({ name }) => creatureOf({ id: "mail", creature: name }));
  expect(new Set(chosen).size).toBe(18);
  expect(creatureOf({ id: "mail", creature: "luna-moth" }).label).toBe("Luna moth");
});

test("an unknown word counts as no choice", () => {
  expect(creatureOf({ id: "mail", creature: "constructor" })).toBe(creatureOf({ id: "mail" }));
});

test("ids that are nearly alike spread over all the creatures", () => {
  const given = Array.from({ length: 200 }, (_, index) => creatureOf({ id: `worker-${index}` }));
  expect(new Set(given).size).toBe(18);
});

test("an organism that chooses none keeps its creature from one release to the next", () => {
  const given = ["claude-code", "codex", "my-agent", "mail", "courier", "worker-1"].map(
    (id) => creatureOf({ id }).name,
  );
  expect(given).toEqual(["jellyfish", "pegasus", "basilisk", "jellyfish", "pegasus", "griffin"]);
});
