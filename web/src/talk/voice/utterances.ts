type Voice = Pick<SpeechSynthesisVoice, "lang" | "localService" | "default">;

/** A local voice before any other, since a remote one sends the words to the browser's maker. */
export function voiceFor<V extends Voice>(voices: readonly V[], language: string): V | undefined {
  const tag = (lang: string) => lang.toLowerCase().replace("_", "-");
  const root = (lang: string) => tag(lang).split("-")[0];
  const merit = (voice: V) =>
    8 * Number(voice.localService) +
    4 * Number(root(voice.lang) === root(language)) +
    2 * Number(voice.default) +
    Number(tag(voice.lang) === tag(language));
  return voices.toSorted((a, b) => merit(b) - merit(a))[0];
}

/** Sentence by sentence, since some browsers fall silent in a long utterance. */
export function sentencesOf(parts: readonly { text: string; invented: boolean }[]): string[] {
  return parts
    .map(({ text, invented }) => (invented ? "something that is not in the log" : text))
    .join("")
    .replace(/[`*]/g, "")
    .split(/(?<=[.!?])\s+|\n/)
    .map((sentence) => sentence.trim())
    .filter(Boolean);
}
