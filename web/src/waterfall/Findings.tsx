import { useMemo } from "react";
import { formatDuration } from "../time/instant";
import { formatCount } from "../usage/figures";
import type { Slowest } from "./critical";
import type { Row } from "./outline";
import { type Asking, useWords } from "./reading";

const WORTH_ZOOMING = 20;

interface Props {
  rows: readonly Row[];
  asking: Asking;
  traceMs: number;
  slowest: Slowest | null;
  current: Row | undefined;
  onlyPath: boolean;
  zoomed: boolean;
  folded: boolean;
  onZoom: (zoomed: boolean) => void;
  onOnlyPath: (only: boolean) => void;
  onFoldAll: (open: boolean) => void;
  onChoose: (row: Row) => void;
}

/** Where to look first: where the time went, and what failed. */
export function Findings({ rows, current, onlyPath, folded, ...props }: Props) {
  const errors = useMemo(() => rows.filter((row) => row.status === "ERROR"), [rows]);
  const nested = useMemo(() => rows.some((row) => row.depth > 1), [rows]);
  const nth = current ? errors.indexOf(current) + 1 : 0;
  const next = errors[nth % errors.length];
  return (
    <div className="waterfall-findings">
      {props.slowest && <Pointer {...props} slowest={props.slowest} />}
      {next && (
        <button
          type="button"
          className="waterfall-chip"
          data-status="ERROR"
          title="Go to the next error"
          onClick={() => props.onChoose(next)}
        >
          {nth > 0
            ? `Error ${formatCount(nth)} of ${formatCount(errors.length)}`
            : formatCount(errors.length, "error")}
          <span aria-hidden="true"> ↓</span>
        </button>
      )}
      <button
        type="button"
        className="waterfall-chip waterfall-path"
        title="Show only the spans that the trace's end waited for"
        aria-pressed={onlyPath}
        onClick={() => props.onOnlyPath(!onlyPath)}
      >
        Critical path
      </button>
      {rows.length > WORTH_ZOOMING && (
        <button
          type="button"
          className="waterfall-chip"
          title="Fit the axis to the rows in view"
          aria-pressed={props.zoomed}
          onClick={() => props.onZoom(!props.zoomed)}
        >
          Zoom
        </button>
      )}
      {nested && (
        <button type="button" className="waterfall-chip" onClick={() => props.onFoldAll(folded)}>
          {folded ? "Open all" : "Close all"}
        </button>
      )}
    </div>
  );
}

function Pointer(props: Pick<Props, "asking" | "traceMs" | "onChoose"> & { slowest: Slowest }) {
  const { row, ms, mostly } = props.slowest;
  const name = useWords(props.asking, [row]).get(row.id)?.summary;
  const share = (part: number) => `${Math.round((100 * part) / Math.max(part, props.traceMs)) || "<1"}%`;
  const figures = `${formatDuration(ms)}, ${share(ms)}${row.below > 0 ? ", between its steps" : ""}`;
  return (
    <p className="waterfall-pointer">
      <span>{mostly ? `${share(mostly.ms)} ${mostly.activity}. Longest:` : "Most time:"}</span>
      <button type="button" className="clip" title={name} onClick={() => props.onChoose(row)}>
        {name ?? "…"}
      </button>
      <span>{figures}</span>
    </p>
  );
}
