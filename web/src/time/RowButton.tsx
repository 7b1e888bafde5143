import { type CSSProperties, memo } from "react";
import { CreatureIcon } from "../creatures/CreatureIcon";
import { isSelfModification, MEDITATION } from "../reef/reflection";
import { KINDS } from "../waterfall/kinds";
import { formatClock, formatDuration } from "./instant";
import { isFinding, type markOf, type Row } from "./rows";
import "./row.css";

const MARKS = { selected: "selected", period: "in the selected period", holds: "holds the selected span" };

interface Props {
  row: Row;
  index: number;
  /** Where the instant in view lies, if at this row. */
  here: "before" | "inside" | "after" | undefined;
  /** It had not begun at the instant in view. */
  ahead: boolean;
  mark: ReturnType<typeof markOf>;
  tabStop: boolean;
}

export const RowButton = memo(function RowButton({ row, index, here, ahead, mark, tabStop }: Props) {
  const { span, organism, errors } = row;
  const golden = span?.organism === MEDITATION;
  const tint = golden ? "var(--meditation)" : span ? KINDS[span.kind].colour : undefined;
  return (
    <li className="time-row" data-here={here} data-ahead={ahead} data-mark={mark} data-golden={golden}>
      <button
        type="button"
        data-index={index}
        tabIndex={tabStop ? 0 : -1}
        aria-current={here && here !== "before" ? "time" : undefined}
        title={row.summary === row.label ? row.label : `${row.label}\n${row.summary}`}
      >
        <span
          className="time-bead"
          data-level={row.level}
          data-zone={row.level === "HOUR" ? organism?.zone : undefined}
          style={{ "--heat": row.heat, "--tint": tint } as CSSProperties}
        >
          {span && isSelfModification(span) ? (
            <svg className="time-spiral" viewBox="0 0 16 16" aria-hidden="true">
              <path d="M8 8a1.2 1.2 0 0 1 2.4 0 2.6 2.6 0 0 1-5.2 0 4 4 0 0 1 8 0A5.4 5.4 0 0 1 2.4 8" />
            </svg>
          ) : row.level === "MILESTONE" && organism ? (
            <CreatureIcon id={organism.id} creature={organism.creature} size={30} />
          ) : (
            <i />
          )}
        </span>
        <span className="time-row-label clip">{row.label}</span>
        {errors > 0 && (
          <span className="time-row-errors">
            {errors}
            <span className="unseen">{errors === 1 ? " error" : " errors"}</span>
          </span>
        )}
        <span className="time-row-detail clip">{detailOf(row).filter(Boolean).join(" · ")}</span>
        {mark && <span className="unseen">, {MARKS[mark]}</span>}
      </button>
    </li>
  );
});

function detailOf({ span, spans, from, organism, level }: Row): (string | false | undefined)[] {
  if (!span) return [`${spans.toLocaleString()} ${spans === 1 ? "step" : "steps"}`, organism?.label];
  const ended = span.status === "OK" || span.status === "ERROR";
  const length = ended ? !!span.durationMs && formatDuration(span.durationMs) : span.status.toLowerCase();
  const kind = isFinding(span) ? "Finding" : KINDS[span.kind].label;
  const who = level === "MICRO_STEP" ? kind : organism?.label;
  return [formatClock(from), length, who];
}
