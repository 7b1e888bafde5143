import { memo, useEffect, useRef, useState } from "react";
import { Icon, IconButton } from "../plain/Icon";
import { openReef, openWaterfall, spanOf } from "../plain/jumps";
import { keyOf } from "../shell/selected";
import { summon } from "../talk/summoning";
import { formatClock, formatDuration, formatMoment, fromIso, toLocalText } from "../time/instant";
import { type Source, Whole, Words } from "./EntryText";
import { KINDS } from "./kinds";

const OPENED_CHARACTERS = 200_000;
const DEEPEST_INDENT = 4;
const TRACE_ID_LENGTH = 32;

interface Props extends Source {
  folded: boolean;
  sought: boolean;
  onFold: (id: string) => void;
}

export const EntryRow = memo(function EntryRow({ folded, sought, onFold, ...source }: Props) {
  const { entry } = source;
  const { kind, span } = entry;
  const { title, icon, spoken } = KINDS[kind];
  const [open, setOpen] = useState(false);
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (sought) row.current?.scrollIntoView({ block: "center" });
  }, [sought]);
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
      ref={row}
      aria-current={sought || undefined}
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
          {span && (
            <IconButton
              icon="speech"
              label="Ask about this step"
              onClick={() => summon(keyOf(spanOf(span)))}
            />
          )}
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
