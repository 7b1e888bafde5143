import { type Fields, isFields, parsed, textOf } from "./json";

export type Voice = "system" | "user" | "assistant" | "thinking" | "call" | "result" | "message";

export interface Piece {
  voice: Voice;
  text: string;
  tool?: string;
}

const ROLES = new Map<string, Voice>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["ai", "assistant"],
  ["model", "assistant"],
  ["tool", "result"],
  ["function", "result"],
]);
const CALLS = ["tool_call", "tool-call", "tool_use", "function", "function_call"];
const RESULTS = ["tool_call_response", "tool-result", "tool_result", "function_call_output"];
const FLAT = /^(contents|tool_calls)\.(\d{1,9})\.(?:.*\.)?(\w+)$/;

/** Chat messages taken apart, in whichever shape their producer recorded them. Empty for anything else. */
export function piecesOf(value: unknown): Piece[] {
  const messages = isFields(value) ? (value.messages ?? value.choices ?? [value]) : value;
  if (!Array.isArray(messages) || !messages.every(isFields)) return [];
  const opened = messages.map(open);
  // A tool's arguments may have a `content`, a `message` or a `role` of their own.
  const spoken = opened.every((message) => roleOf(message) || isBare(message) || toolVoice(message));
  return spoken ? opened.flatMap(pieces) : [];
}

function roleOf(message: Fields): Voice | undefined {
  return ROLES.get(textOf(message.role).toLowerCase());
}

/** A span event or a log record leaves the role to its name. */
function isBare(message: Fields): boolean {
  const keys = Object.keys(message);
  const onlyContent = "content" in message && keys.every((key) => /^(content$|gen_ai\.)/.test(key));
  return onlyContent || "gen_ai.event.content" in message || message.type === "reasoning";
}

function toolVoice(part: Fields): Voice | undefined {
  const kind = textOf(part.type);
  return CALLS.includes(kind) ? "call" : RESULTS.includes(kind) ? "result" : undefined;
}

function open(message: Fields): Fields {
  let whole = message;
  for (const key of ["gen_ai.event.content", "message"]) {
    const inner = parsed(whole[key]);
    if (inner !== undefined) whole = { ...whole, ...(isFields(inner) ? inner : { content: inner }) };
  }
  return "toolCallId" in whole && !("role" in whole) ? { type: "tool-call", ...whole } : whole;
}

function pieces(message: Fields): Piece[] {
  const voice = roleOf(message) ?? "message";
  const parts = toolVoice(message) || message.type === "reasoning" ? [message] : partsOf(message);
  const tool = voice === "result" && textOf(message.name);
  return parts.flatMap((part): Piece[] => {
    const used = toolVoice(part);
    if (used) return [toolPiece(part, used)];
    const kind = textOf(part.type) || "text";
    const thinking = kind === "thinking" || kind === "reasoning";
    const said = thinking || kind.endsWith("text");
    const text = said ? textOf(part.thinking ?? part.text ?? part.content ?? part.summary) : `[${kind}]`;
    return text ? [{ voice: thinking ? "thinking" : voice, text, ...(tool && { tool }) }] : [];
  });
}

function partsOf(message: Fields): Fields[] {
  const parts: Fields[] = [];
  const flat = new Map<string, Fields>();
  for (const [key, value] of Object.entries(message)) {
    const [, list, index = "", field = ""] = FLAT.exec(key) ?? [];
    const implied = (list ?? key) === "tool_calls" ? { type: "tool_call" } : {};
    if (list) {
      const position = list + index.padStart(9, "0");
      flat.set(position, { ...flat.get(position), [field]: value, ...implied });
    } else if (key === "content" || key === "parts" || (key === "tool_calls" && value)) {
      for (const part of [value].flat())
        parts.push(isFields(part) ? { ...implied, ...part } : { text: part });
    }
  }
  return [...parts, ...[...flat].sort(([a], [b]) => a.localeCompare(b)).map(([, part]) => part)];
}

function toolPiece(part: Fields, voice: Voice): Piece {
  const it = isFields(part.function) ? { ...part, ...part.function } : part;
  const body =
    voice === "call"
      ? (it.arguments ?? it.input ?? it.args)
      : (it.response ?? it.result ?? it.output ?? it.content);
  const tool = textOf(it.name ?? it.toolName);
  return { voice, text: textOf(body), ...(tool && { tool }) };
}
