import { type CSSProperties, memo } from "react";
import { CreatureIcon } from "../creatures/CreatureIcon";
import { KINDS } from "../waterfall/kinds";
import { formatClock, formatDuration } from "./instant";
import type { markOf, Row } from "./rows";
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
  return (
    <li className="time-row" data-here={here} data-ahead={ahead} data-mark={mark}>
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
          style={
            { "--heat": row.heat, "--tint": span ? KINDS[span.kind].colour : undefined } as CSSProperties
          }
        >
          {row.level === "MILESTONE" && organism ? (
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
  const who = level === "MICRO_STEP" ? KINDS[span.kind].label : organism?.label;
  return [formatClock(from), length, who];
}
