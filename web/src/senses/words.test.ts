import { expect, test } from "vitest";
import { commandFor, paceOf, standingOf, standingOfMail } from "./words";

test("a channel is called listening only once a look has gone well", () => {
  const word = (lookedSince: boolean, problem: string | null, paused = false) =>
    standingOf({ lookedSince, problem, everySeconds: 60 }, paused)[0];
  expect([word(false, null), word(true, "No."), word(true, null, true), word(true, null)]).toEqual([
    "Not looked at yet",
    "Blocked",
    "Paused",
    "Listening",
  ]);
});

test("a pace is exact", () => {
  expect([90, 900, 7200].map((it) => paceOf(it).slice(16))).toEqual(["90 s", "15 min", "2 h"]);
});

test("a reply's stage outranks the triage, and an unknown outcome is neither sent nor failed", () => {
  expect(standingOfMail("BULK", "NONE")[0]).toBe("Bulk");
  expect(standingOfMail("NEEDS_REPLY", "UNKNOWN")[0]).toBe("May have been sent");
});

test("a command names any workspace but the default", () => {
  expect(commandFor("connect omi", "default")).toBe("mindscape connect omi");
  expect(commandFor("connect omi", "sample")).toBe("mindscape connect omi");
  expect(commandFor("connect omi", "home")).toBe("mindscape connect omi --workspace home");
});
