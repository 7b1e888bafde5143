export const INSECURE = "A browser offers the microphone only on https or localhost. Open the page there.";
export const SILENCE = "No words were heard. Check which microphone the browser uses, and try again.";

const FAULTS: Record<string, string> = {
  NotAllowedError:
    "The microphone is not allowed. Allow it for this site, beside the address, and try again.",
  NotFoundError: "No microphone was found.",
  NotReadableError: "The microphone cannot be opened. Another program may be using it.",
};

export function faultOf({ name, message }: Error): string {
  return FAULTS[name] ?? `This browser could not record: ${message}`;
}

export function appended(typed: string, heard: string): string {
  return /\S$/.test(typed) ? `${typed} ${heard}` : typed + heard;
}

/** A problem is `passing` if the same audio is worth sending again. */
export type Heard = { text: string } | { problem: string; passing: boolean };

export async function transcribe(audio: Blob, headers: Record<string, string>): Promise<Heard> {
  if (audio.size === 0) return { problem: SILENCE, passing: false };
  const response = await fetch("/v1/dictation", { method: "POST", headers, body: audio }).catch(() => null);
  if (!response) return { problem: "The server cannot be reached.", passing: true };
  const answer: { text?: string; errors?: { message: string }[] } | null = await response
    .json()
    .catch(() => null);
  const text = answer?.text?.trim();
  if (text !== undefined) return text ? { text } : { problem: SILENCE, passing: false };
  const problem = answer?.errors?.[0]?.message ?? `The server sent no words (HTTP ${response.status}).`;
  return { problem, passing: response.status >= 500 };
}
