import { expect, test } from "vitest";
import { exchangesOf, wordsOf } from "./exchanges";
import type { Draft, Reply, Turn } from "./readings";

const reply: Reply = { parts: [], notices: [], ending: "WHOLE", model: null, tools: [] };
const draft: Draft = { turn: "b", text: "So", done: false, tools: [] };
const asked = { at: "", actor: "", text: "Why?", tracks: [] };
const earlier: Turn = { ...asked, id: "a", position: 1, answered: true, reply };
const open: Turn = { ...asked, id: "b", position: 5, answered: false, reply: null };
const sent = { key: 1, text: "Why?", after: 1 };

test("a repeated question shows once, in whichever order its turn, its stream and its receipt come", () => {
  for (const turns of [[earlier], [earlier, open]]) {
    expect(exchangesOf(turns, [sent])).toMatchObject([{ writing: false }, { writing: true }]);
    expect(exchangesOf(turns, [sent], draft)).toMatchObject([{ draft: undefined }, { draft, writing: true }]);
    const answered = exchangesOf(turns, [{ ...sent, turn: "b", reply }], draft);
    expect(answered).toMatchObject([{}, { reply, writing: false }]);
  }
});

test("a reply that began before a reload streams on, and a turn without one waits for nothing", () => {
  expect(exchangesOf([open], [], draft)).toMatchObject([{ draft, writing: true }]);
  expect(exchangesOf([open], [])).toMatchObject([{ writing: false }]);
});

test("the receipt does not bring back a reply that is erased", () => {
  const erased = { ...open, answered: true };
  expect(exchangesOf([erased], [{ ...sent, turn: "b", reply }])).toMatchObject([{ reply: null }]);
});

test("a citation shows as its words at every moment of its writing", () => {
  const whole = "See [[span:ab:cd|the query]].";
  for (let end = "See [[".length; end <= whole.length; end++) {
    expect("See the query.".startsWith(wordsOf(whole.slice(0, end)))).toBe(true);
  }
  expect(wordsOf(whole)).toBe("See the query.");
  expect(wordsOf("m[[1, 2]] and [[A note]]")).toBe("m[[1, 2]] and [[A note]]");
});
