import { Store } from "../../shell/store";
import type { Reply } from "../readings";
import { speakingReplies } from "../switches";
import { sentencesOf, voiceFor } from "./utterances";

export const canSpeak = "speechSynthesis" in globalThis;
export const speech = new Store<"quiet" | "speaking" | "failed">("quiet");

let hushes = 0;

/** Ends what is being spoken, and keeps a reply that is still awaited from being spoken. */
export function hush(): void {
  hushes++;
  if (speech.get() === "speaking") speechSynthesis.cancel();
  speech.set("quiet");
}

/** Called on asking, so that only the reply to a question from this very page is ever spoken. */
export function awaitReply(): (reply: Reply) => void {
  hush();
  const asked = hushes;
  return ({ parts, ending }) => {
    if (!canSpeak || !speakingReplies.get() || asked !== hushes || ending === "INTERRUPTED") return;
    const voice = voiceFor(speechSynthesis.getVoices(), navigator.language);
    const sentences = sentencesOf(parts);
    sentences.forEach((sentence, index) => {
      const utterance = new SpeechSynthesisUtterance(sentence);
      if (voice) utterance.voice = voice;
      utterance.onerror = () => asked === hushes && speech.set("failed");
      if (index === sentences.length - 1) utterance.onend = () => asked === hushes && speech.set("quiet");
      speech.set("speaking");
      speechSynthesis.speak(utterance);
    });
  };
}

if (canSpeak) {
  // A browser begins to list its voices only when it is first asked, and goes on speaking over a reload.
  const prepare = () => speakingReplies.get() && speechSynthesis.getVoices();
  prepare();
  speakingReplies.subscribe(prepare);
  addEventListener("pagehide", hush);
}
