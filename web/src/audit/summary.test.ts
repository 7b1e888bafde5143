import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { summarise, TOPICS } from "./summary";

const FROZEN = new URL("../../../tests/domain/frozen/", import.meta.url);

test("every topic of the log has words of its own, which fit its frozen payload even without a label", () => {
  const files = readdirSync(FROZEN).filter((name) => /\.v\d+\.json$/.test(name));
  const topicOf = (name: string) => name.replace(/\.v\d+\.json$/, "");
  expect(new Set(Object.keys(TOPICS))).toEqual(new Set(files.map(topicOf)));
  for (const name of files) {
    const payload = JSON.parse(readFileSync(new URL(name, FROZEN), "utf8"));
    expect(summarise({ topic: topicOf(name), payload, label: null })).not.toMatch(/undefined|NaN|\[object/);
  }
});

test("a span is told by who did what, and how it ended", () => {
  const span = { service: "shop", agent: "ada", kind: "tool", tool: "grep", start_ns: 0, end_ns: 2e9 };
  const tell = (payload: object, label: object) => summarise({ topic: "span.observed", payload, label });
  expect(tell(span, { input: '{"pattern":"cart","path":"/sr…' })).toBe("ada used grep “cart” (2 s)");
  expect(tell({ ...span, outcome: "error" }, { message: "gone" })).toBe("ada used grep and failed: gone");
});

test("an unknown topic is told by its fields", () => {
  const event = { topic: "tide.turned", payload: { height: 3, nested: {} }, label: null };
  expect(summarise(event)).toBe("tide turned · height 3");
});
