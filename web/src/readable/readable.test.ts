import { describe, expect, test } from "vitest";
import { diff } from "./diff";
import { indented, parsed } from "./json";
import { piecesOf } from "./messages";
import { excerpt, passagesOf, withoutTerminalCodes } from "./text";

describe("messages", () => {
  const call = { voice: "call", tool: "tide", text: '{"port":"Brest"}' };
  const asked = { port: "Brest" };

  test.each([
    [[{ role: "assistant", parts: [{ type: "tool_call", name: "tide", arguments: asked }] }]],
    [{ messages: [{ role: "assistant", content: [{ type: "tool_use", name: "tide", input: asked }] }] }],
    [
      {
        choices: [
          {
            message: {
              role: "assistant",
              tool_calls: [{ function: { name: "tide", arguments: call.text } }],
            },
          },
        ],
      },
    ],
    [[{ toolCallId: "1", toolName: "tide", args: asked }]],
    [[{ type: "function_call", name: "tide", arguments: call.text }]],
    [
      {
        role: "assistant",
        "tool_calls.0.tool_call.function.name": "tide",
        "tool_calls.0.tool_call.function.arguments": call.text,
      },
    ],
  ])("a tool call is found in %j", (value) => {
    expect(piecesOf(value)).toEqual([call]);
  });

  test("each part keeps its voice and its place", () => {
    const content = [{ type: "thinking", thinking: "Hm" }, { type: "text", text: "Six" }, { type: "image" }];
    const result = { role: "tool", name: "tide", content: "06:10" };
    expect(piecesOf([{ role: "human", content: "When?" }, result, { role: "ai", content }])).toEqual([
      { voice: "user", text: "When?" },
      { voice: "result", tool: "tide", text: "06:10" },
      { voice: "thinking", text: "Hm" },
      { voice: "assistant", text: "Six" },
      { voice: "assistant", text: "[image]" },
    ]);
  });

  test.each([[{ file_path: "a", content: "b" }], [{ role: "admin", message: "hi" }], [[1, 2]], [{}]])(
    "%j is not taken for a message",
    (value) => expect(piecesOf(value)).toEqual([]),
  );
});

describe("JSON", () => {
  test("is indented", () => {
    const value = { role: 'a "b", {c}: [d]\\', parts: [1, null, { deep: true }], none: [] };
    expect(indented(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
  });

  test("keeps every digit of a long number", () => {
    expect(parsed('{"id":12345678901234567890,"n":7}')).toEqual({ id: "12345678901234567890", n: 7 });
  });

  test.each(["plain, text", "[not json", "{a: 1}", "[".repeat(200) + "]".repeat(200)])(
    "that cannot be read stays text (%#)",
    (text) => expect(parsed(text)).toBe(text),
  );
});

test("a diff keeps the lines that did not change", () => {
  expect(diff("a\nb\nc", "a\nx\nc\nd")).toBe(" a\n-b\n+x\n c\n+d");
  expect(diff("", "new")).toBe("+new");
});

test("texts too long to compare lose no line", () => {
  const lines = (word: string) => Array.from({ length: 600 }, (_, number) => word + number).join("\n");
  expect(diff(lines("a"), lines("b")).split("\n")).toHaveLength(1200);
});

test("fenced code is told from prose, even when it holds a shorter fence or is cut off", () => {
  expect(passagesOf("Try:\n````md\n```\n````\n\nor\n```\n  b")).toEqual([
    { code: false, text: "Try:" },
    { code: true, text: "```" },
    { code: false, text: "or" },
    { code: true, text: "  b" },
  ]);
});

test("colours and links of a terminal are taken out", () => {
  expect(withoutTerminalCodes("\x1b[1;31mred\x1b[0m \x1b]8;;file:///a\x07[1]")).toBe("red [1]");
});

test("an excerpt never ends in half a character", () => {
  expect([3, 4, 9].map((length) => excerpt("ab🐙c", length))).toEqual(["ab", "ab🐙", "ab🐙c"]);
});
