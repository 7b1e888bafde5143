import { expect, test } from "vitest";
import { offered } from "./steering";

const mail = { overrides: ["skip", "approve", "snooze"], paused: false, own: false };

test("a role is offered what it may send and the organism takes", () => {
  expect(offered(mail, "OWNER")).toEqual(["APPROVE", "SKIP", "PAUSE"]);
  expect(offered(mail, "APPROVER")).toEqual(["APPROVE"]);
  expect(offered(mail, "VIEWER")).toEqual([]);
});

test("a paused organism can be resumed, and one of Mindscape's own is paused only if it says so", () => {
  expect(offered({ ...mail, overrides: [], paused: true }, "OWNER")).toEqual(["RESUME"]);
  expect(offered({ ...mail, overrides: [], own: true }, "OWNER")).toEqual([]);
});
