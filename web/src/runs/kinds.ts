import type { IconName } from "../plain/Icon";
import type { Entry } from "./entries";

/** What each kind is called, and what its text and its result are. Spoken kinds show their words unasked. */
export const KINDS: Record<
  Entry["kind"],
  { title: string; icon: IconName; spoken?: true; parts?: [string, string] }
> = {
  PROMPT: { title: "Prompt", icon: "person", spoken: true },
  COMMAND: { title: "Command", icon: "terminal", spoken: true },
  REPLY: { title: "Reply", icon: "speech", spoken: true },
  CONTEXT: { title: "Context", icon: "page" },
  THINKING: { title: "Thinking", icon: "thought" },
  TOOL_CALL: { title: "Tool", icon: "tool", parts: ["Input", "Result"] },
  SUBAGENT: { title: "Subagent", icon: "branch", parts: ["Task", "Answer"] },
  COMPACTION: { title: "Compaction", icon: "squeeze", parts: ["Input", "Summary"] },
  DECISION: { title: "Decision", icon: "diamond", parts: ["Question", "Choice"] },
  WITHHELD: { title: "Withheld", icon: "barred", parts: ["Not done", "Why"] },
  STEP: { title: "Step", icon: "dot", parts: ["Step", "Outcome"] },
  ERROR: { title: "Error", icon: "warning" },
};
