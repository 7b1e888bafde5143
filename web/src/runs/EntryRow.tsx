import { memo, useState } from "react";
import { useCalm } from "../plain/Calm";
import { Unanswered } from "../plain/Empty";
import { Icon, IconButton, type IconName } from "../plain/Icon";
import { openReef, openWaterfall, spanOf } from "../plain/jumps";
import { Readable } from "../readable/Readable";
import { formatClock, formatDuration, formatMoment, fromIso, toLocalText } from "../time/instant";
import { type Entry, EntryQuery, LISTED_CHARACTERS } from "./entries";
import { isCut } from "./folding";

const OPENED_CHARACTERS = 200_000;
const DEEPEST_INDENT = 4;
const TRACE_ID_LENGTH = 32;

/** What each kind is called, and what its text and its result are. Spoken kinds show their words unasked. */
const KINDS: Record<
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

interface Props {
  run: string;
  revision: string;
  entry: Entry;
  folded: boolean;
  onFold: (id: string) => void;
}

export const EntryRow = memo(function EntryRow({ folded, onFold, ...source }: Props) {
  const { entry } = source;
  const { kind, span } = entry;
  const { title, icon, spoken } = KINDS[kind];
  const [open, setOpen] = useState(false);
  const at = fromIso(entry.at);
  const name = kind === "REPLY" ? entry.organism : kind === "TOOL_CALL" ? (entry.name ?? title) : title;
  const timed = kind === "TOOL_CALL" || kind === "SUBAGENT";
  const heading = (
    <>
      <Icon name={icon} />
      {name !== title && <span className="unseen">{title}: </span>}
      <strong className="clip">{name}</strong>
    </>
  );
  return (
    <li
      className="runs-entry"
      data-kind={kind}
      data-failed={entry.error !== null}
      style={{ ["--depth" as string]: Math.min(entry.depth, DEEPEST_INDENT) }}
    >
      <div>
        <div className="runs-entry-head">
          {spoken ? (
            <span className="runs-entry-name">{heading}</span>
          ) : (
            <button
              type="button"
              className="runs-entry-name"
              aria-expanded={open}
              onClick={() => setOpen(!open)}
            >
              {heading}
              <span className="runs-preview clip">
                {[entry.name !== name && entry.name !== entry.preview && entry.name, entry.preview]
                  .filter(Boolean)
                  .join(" · ")}
              </span>
              <Icon name="fold" />
            </button>
          )}
          {span?.status === "RUNNING" && !spoken && <span className="runs-running">running</span>}
          {timed && span?.durationMs ? (
            <span className="runs-took">{formatDuration(span.durationMs)}</span>
          ) : null}
          <time dateTime={entry.at} title={toLocalText(at)}>
            {kind === "PROMPT" ? formatMoment(at) : formatClock(at)}
          </time>
          <IconButton
            icon="waterfall"
            label="Show in the waterfall"
            onClick={() => openWaterfall(span?.traceId ?? entry.id.slice(0, TRACE_ID_LENGTH), span?.spanId)}
          />
          <IconButton
            icon="reef"
            label="Show in the reef"
            onClick={() => openReef(entry.at, span && spanOf(span))}
          />
        </div>
        <div className="runs-entry-body">
          {spoken && <Words {...source} />}
          {entry.error !== null && <p className="plain-failed">{entry.error || "It failed."}</p>}
          {open && <Whole {...source} limit={OPENED_CHARACTERS} />}
          {!open && !spoken && entry.error === null && entry.resultPreview && (
            <p className="runs-result clip">{entry.resultPreview}</p>
          )}
          {kind === "SUBAGENT" && (
            <button
              type="button"
              className="plain-link"
              aria-expanded={!folded}
              onClick={() => onFold(entry.id)}
            >
              {folded ? "Show its work" : "Hide its work"}
            </button>
          )}
        </div>
      </div>
    </li>
  );
});

type Source = Pick<Props, "run" | "revision" | "entry">;

function Words(source: Source) {
  const [whole, setWhole] = useState(false);
  const text = source.entry.text ?? source.entry.preview;
  if (whole) return <Whole {...source} limit={null} />;
  return (
    <>
      {text ? <Readable text={text} /> : <p className="plain-note">Its words were not recorded.</p>}
      {isCut(text, LISTED_CHARACTERS) && <ShowAll onClick={() => setWhole(true)} />}
    </>
  );
}

function Whole({ run, revision, entry, limit: first }: Source & { limit: number | null }) {
  const [limit, setLimit] = useState(first);
  // What has ended stays as it is, and may be megabytes long.
  const settled = entry.span?.status !== "RUNNING";
  const asked = useCalm(EntryQuery, { run, id: entry.id, limit }, settled ? "" : revision);
  const whole = asked.data?.run?.entry;
  if (!asked.data) return <Unanswered asked={asked} what="text" />;
  const texts = [whole?.text, whole?.result];
  if (!texts.some(Boolean)) return <p className="plain-note">Nothing more was recorded.</p>;
  const { parts } = KINDS[entry.kind];
  return (
    <div className="runs-whole" aria-busy={asked.busy}>
      {whole?.text && <Part title={parts?.[0]} text={whole.text} />}
      {whole?.result && <Part title={parts?.[1]} text={whole.result} />}
      {limit !== null && texts.some((text) => isCut(text, limit)) && (
        <ShowAll onClick={() => setLimit(null)} />
      )}
    </div>
  );
}

function Part({ title, text }: { title?: string; text: string }) {
  return (
    <div>
      {title && <h4 className="plain-heading">{title}</h4>}
      <Readable text={text} />
    </div>
  );
}

function ShowAll({ onClick }: { onClick: () => void }) {
  return (
    <button type="button" className="plain-link" onClick={onClick}>
      Load the whole text
    </button>
  );
}
