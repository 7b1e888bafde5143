import type { Channel, Mail } from "./reading";

export type Tone = "good" | "waiting" | "bad" | "quiet";
export type Standing = readonly [word: string, tone: Tone];

export const KINDS: Record<Channel["kind"], { title: string; command: string }> = {
  IMAP: { title: "Mailbox", command: "imap --host HOST --user ADDRESS --smtp-host HOST" },
  CALENDAR: { title: "Calendar", command: "calendar FILE_OR_URL" },
  FEED: { title: "Feed", command: "feed URL" },
  TELEGRAM: { title: "Telegram bot", command: "telegram" },
  WEBHOOK: { title: "Webhook", command: "webhook" },
  OMI: { title: "Omi wearable", command: "omi" },
};

/** Nobody wants their real mailbox among the made-up agents, so the sample's commands go to `default`. */
export function commandFor(words: string, workspace: string): string {
  return `mindscape ${words}${["default", "sample"].includes(workspace) ? "" : ` --workspace ${workspace}`}`;
}

export function standingOf(
  { problem, lookedSince, everySeconds }: Pick<Channel, "problem" | "lookedSince" | "everySeconds">,
  paused: boolean,
): Standing {
  if (paused) return ["Paused", "waiting"];
  if (!lookedSince) return [everySeconds === null ? "Nothing posted yet" : "Not looked at yet", "quiet"];
  return problem ? ["Blocked", "bad"] : ["Listening", "good"];
}

export function paceOf(seconds: number | null): string {
  if (seconds === null) return "posted to";
  const [size, unit] = seconds % 3600 === 0 ? [3600, "h"] : seconds % 60 === 0 ? [60, "min"] : [1, "s"];
  return `looked at every ${seconds / size} ${unit}`;
}

const TRIAGES: Record<Mail["triage"], Standing> = {
  NEEDS_REPLY: ["Needs a reply", "waiting"],
  INFORMATION: ["Information", "quiet"],
  BULK: ["Bulk", "quiet"],
  AUTOMATIC: ["Automatic", "quiet"],
};

const STAGES: Record<Exclude<Mail["reply"]["stage"], "NONE">, Standing> = {
  DRAFTING: ["Being drafted", "quiet"],
  DRAFTED: ["Drafted", "waiting"],
  WAITING: ["Awaits approval", "waiting"],
  SENDING: ["Being sent", "good"],
  SENT: ["Sent", "good"],
  FAILED: ["Not sent", "bad"],
  UNKNOWN: ["May have been sent", "bad"],
  DISMISSED: ["Dismissed", "quiet"],
};

export function standingOfMail(triage: Mail["triage"], stage: Mail["reply"]["stage"]): Standing {
  return stage === "NONE" ? TRIAGES[triage] : STAGES[stage];
}
