import { afterEach, expect, test, vi } from "vitest";
import { appended, SILENCE, transcribe } from "./hearing";
import { sentencesOf, voiceFor } from "./utterances";

afterEach(() => vi.unstubAllGlobals());

test("a local voice comes before a remote one, and then the language counts", () => {
  const voice = (lang: string, localService: boolean) => ({ lang, localService, default: !localService });
  const [remote, foreign, near] = [voice("en-US", false), voice("af", true), voice("en_GB", true)];
  expect(voiceFor([remote, foreign, near], "en-US")).toBe(near);
  expect(voiceFor([remote, foreign], "en-US")).toBe(foreign);
  expect(voiceFor([remote], "en-US")).toBe(remote);
});

test("a reply is spoken by sentences, and an invented citation is not spoken as a fact", () => {
  const parts = ["It took 1.5 s in `pay`. Ask ", "Mars", ".\n\nWell?"].map((text) => ({
    text,
    invented: text === "Mars",
  }));
  expect(sentencesOf(parts)).toEqual([
    "It took 1.5 s in pay.",
    "Ask something that is not in the log.",
    "Well?",
  ]);
});

test("dictated words follow what was typed", () => {
  expect(["", "So", "So\n"].map((typed) => appended(typed, "why?"))).toEqual(["why?", "So why?", "So\nwhy?"]);
});

test.each([
  [200, '{"text": " Hello "}', { text: "Hello" }],
  [200, '{"text": ""}', { problem: SILENCE, passing: false }],
  [400, '{"errors": [{"message": "No audio."}]}', { problem: "No audio.", passing: false }],
  [503, '{"errors": [{"message": "Paused."}]}', { problem: "Paused.", passing: true }],
  [502, "<html>", { problem: "The server sent no words (HTTP 502).", passing: true }],
])("the answer %i %s is understood", async (status, body, heard) => {
  vi.stubGlobal("fetch", async () => new Response(body, { status }));
  expect(await transcribe(new Blob(["audio"]), {})).toEqual(heard);
});
