import { useMemo } from "react";
import { Some } from "./Cut";
import { diff, isPatch } from "./diff";
import { type Fields, indented, isFields, parsed, textOf } from "./json";
import { piecesOf, type Voice } from "./messages";
import { Code, Patch, Prose } from "./Passages";

const DEEPEST = 3;
const SHORT = 100;
const COMMANDS = ["command", "cmd", "full_command"];
const EDITS = [
  ["old_string", "new_string"],
  ["old_str", "new_str"],
  ["oldString", "newString"],
  ["old_text", "new_text"],
  ["oldText", "newText"],
] as const;
const VOICES: Record<Voice, string> = {
  system: "System",
  user: "User",
  assistant: "Assistant",
  thinking: "Thinking",
  call: "Tool call",
  result: "Tool result",
  message: "Message",
};

export function Content({ text, depth = 0 }: { text: string; depth?: number }) {
  const { value, pieces } = useMemo(() => {
    const value = parsed(text);
    return { value, pieces: depth < DEEPEST ? piecesOf(value) : [] };
  }, [text, depth]);
  if (typeof value === "string") return isPatch(text) ? <Patch text={text} /> : <Prose text={text} />;
  if (pieces.length > 0) {
    return (
      <Some items={pieces} noun="message">
        {({ voice, tool, text }) => (
          <div className="readable-message" data-voice={voice}>
            <p className="readable-voice">
              {VOICES[voice]} {tool && <code>{tool}</code>}
            </p>
            <Content text={text} depth={depth + 1} />
          </div>
        )}
      </Some>
    );
  }
  if (depth < DEEPEST) {
    const blocks = textOf(value);
    if (blocks !== JSON.stringify(value)) return <Content text={blocks} depth={depth + 1} />;
    if (isFields(value) && Object.keys(value).length > 0) return <Named fields={value} depth={depth} />;
  }
  return <Code text={indented(text)} />;
}

export function Named({ fields, depth = 0 }: { fields: Fields; depth?: number }) {
  const edit = EDITS.find((names) => names.every((name) => typeof fields[name] === "string"));
  return (
    <Some items={Object.entries(fields).filter(([name]) => name !== edit?.[1])} noun="field">
      {([name, value]) => (
        <dl className="readable-field">
          <dt>{name === edit?.[0] ? "change" : name}</dt>
          <dd>
            {name === edit?.[0] ? (
              <Patch text={diff(textOf(value), textOf(fields[edit[1]]))} />
            ) : (
              <Value name={name} value={value} depth={depth} />
            )}
          </dd>
        </dl>
      )}
    </Some>
  );
}

function Value({ name, value, depth }: { name: string; value: unknown; depth: number }) {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  const words = [value].flat();
  if (COMMANDS.includes(name) && words.every((word) => typeof word === "string")) {
    const quoted = words.map((word) => (/^[\w./=:@-]+$/.test(word) ? word : JSON.stringify(word)));
    return <Code className="readable-command" text={Array.isArray(value) ? quoted.join(" ") : text} />;
  }
  if (name === "edits" && depth < DEEPEST && words.every(isFields)) {
    return (
      <Some items={words} noun="edit">
        {(fields) => <Named fields={fields} depth={depth + 1} />}
      </Some>
    );
  }
  if (text.length <= SHORT && !/\p{Cc}/u.test(text)) return <code>{text || '""'}</code>;
  if (isFields(value)) return <Code text={indented(text)} />;
  return <Content text={text} depth={depth + 1} />;
}
