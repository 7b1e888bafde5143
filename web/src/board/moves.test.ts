import { expect, test } from "vitest";
import { isOutstanding, type Move, moveTo, neighbour, stepped, withMove } from "./moves";
import type { Board, Column } from "./reading";

const NOON = "2026-03-02T12:00:00Z";
const card = { title: "", noteCount: 0, changedAt: NOON, claim: null, lapsedClaim: null };
const column = (name: Column, ...numbers: number[]) => ({
  column: name,
  cards: { totalCount: numbers.length, nodes: numbers.map((number) => ({ ...card, number })) },
});
const columns: Board["columns"] = [column("TODO", 1, 2, 3), column("DOING"), column("DONE", 4)];
const after = (move: Move | null) =>
  move && withMove(columns, move).map(({ cards }) => cards.nodes.map(({ number }) => number).join(""));

test("a key moves a card by one place, and not off the board", () => {
  expect(after(stepped(columns, 1, [0, 1]))).toEqual(["213", "", "4"]);
  expect(after(stepped(columns, 2, [0, 1]))).toEqual(["132", "", "4"]);
  expect(after(stepped(columns, 3, [1, 0]))).toEqual(["12", "3", "4"]);
  expect([stepped(columns, 1, [0, -1]), stepped(columns, 3, [0, 1]), stepped(columns, 4, [1, 0])]).toEqual([
    null,
    null,
    null,
  ]);
});

test("a drop names the neighbour, which stays right when others move cards meanwhile", () => {
  expect(moveTo(columns, 4, 0, 1)).toEqual({ number: 4, column: "TODO", before: 2 });
  expect(moveTo(columns, 1, 2, 5)).toEqual({ number: 1, column: "DONE", after: 4 });
});

test("focus passes over empty columns", () => {
  expect([neighbour(columns, 3, [1, 0]), neighbour(columns, 4, [-1, 0])]).toEqual([4, 1]);
});

test("a move is shown until the board has caught up with it", () => {
  const waits = (madeAt?: string) => isOutstanding(columns, { number: 1, column: "DONE", madeAt });
  expect([waits(), waits("2026-03-02T12:00:01Z"), waits(NOON)]).toEqual([true, true, false]);
});
