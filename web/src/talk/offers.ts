import { partsOf } from "./subject";

/** One that ends with a space is a beginning, which the asker completes. */
const FOR_ONE: Record<string, string[]> = {
  span: ["Why did this take so long?", "Compare this with last week.", "Add a card: "],
  trace: ["Where did the time go?", "What went wrong?", "Compare this with last week.", "Add a card: "],
  run: ["What did this run do?", "What went wrong?", "Compare this with last week.", "Add a card: "],
  organism: ["What is this doing, and why?", "Compare this with last week.", "Add a card: "],
  current: ["Is this a bottleneck?", "Compare this with last week.", "Add a card: "],
  portal: ["Is this slow, or failing?", "Compare this with last week.", "Add a card: "],
  action: ["Why was this decided so?", "Write a note: "],
  event: ["Why did this happen?", "Write a note: "],
  entity: ["What do you know about this?", "Add an alias: ", "Reprocess this."],
  period: ["Anything unusual here?", "What was slowest?", "Compare this with last week."],
};
const FOR_SEVERAL = ["These are slow. What are my options?", "Compare these.", "Add a card: "];
const FOR_NONE = ["What is running now?", "Anything unusual in the last hour?"];

export function questionsFor(about: readonly string[]): string[] {
  const [first, second] = about;
  if (first === undefined) return FOR_NONE;
  return second === undefined ? (FOR_ONE[partsOf(first)[0] ?? ""] ?? []) : FOR_SEVERAL;
}

export const isBeginning = (question: string) => question.endsWith(" ");
