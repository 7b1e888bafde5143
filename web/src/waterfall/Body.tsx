import { useMemo, useState } from "react";
import { go, place } from "../shell/navigation";
import { deselect, select } from "../shell/selection";
import { useStore } from "../shell/store";
import type { Cast } from "../traces/cast";
import { criticalPath, slowestOn } from "./critical";
import { Findings } from "./Findings";
import { isOpen, revealing, shownRows, turned, UNTOUCHED } from "./folding";
import type { Row } from "./outline";
import type { Asking } from "./reading";
import { SpanDetail } from "./SpanDetail";
import { SpanRows } from "./SpanRows";

interface Props {
  rows: readonly Row[];
  asking: Asking;
  cast: Cast;
  busy: boolean;
  traceMs: number;
  axisMs: number;
  /** The instant viewed, from the trace's start. */
  viewedMs: number | null;
  /** Whether several organisms had a part in it. */
  crowded: boolean;
  reticent: boolean;
}

export function Body({ rows, asking, cast, busy, traceMs, reticent, ...axis }: Props) {
  const traceId = asking.id;
  const ids = useStore(place).selection.flatMap((each) =>
    each.kind === "span" && each.traceId === traceId ? each.spanId : [],
  );
  const latest = ids.at(-1);
  const current = useMemo(() => rows.find((row) => row.id === latest), [rows, latest]);
  const path = useMemo(() => criticalPath(rows), [rows]);
  const slowest = useMemo(() => slowestOn(path), [path]);
  const [folds, setFolds] = useState(UNTOUCHED);
  const [onlyPath, setOnlyPath] = useState(false);
  const [zoomed, setZoomed] = useState(false);
  const [chosenHere, setChosenHere] = useState<string>();
  const [jumps, setJumps] = useState(0);
  const shown = useMemo(
    () => shownRows(rows, folds).filter((row) => !onlyPath || path.has(row)),
    [rows, folds, onlyPath, path],
  );

  const sought = current && `${current.id} ${jumps}`;
  const [revealed, setRevealed] = useState<string>();
  if (sought !== revealed) {
    setRevealed(sought);
    if (current) setFolds(revealing(folds, current));
    if (current && !path.has(current)) setOnlyPath(false);
  }

  const choose = (row: Row, event?: { shiftKey: boolean }) => {
    const span = { kind: "span", traceId, spanId: row.id } as const;
    setChosenHere(row.id);
    setJumps(jumps + 1);
    // The trace is pinned too, or the next to arrive would take away what is being read.
    if (place.get().trace === traceId) select(span, event);
    else go({ trace: traceId, selection: [span] });
  };
  // They outlast the selection there, since on a phone its card must be closed to read them.
  const detailed = reticent ? rows.find((row) => row.id === chosenHere && row === (current ?? row)) : current;

  return (
    <>
      {rows.length > 1 && (
        <Findings
          rows={rows}
          asking={asking}
          traceMs={traceMs}
          slowest={slowest}
          current={current}
          onlyPath={onlyPath}
          folded={rows.some((row) => row.below > 0 && !isOpen(row, folds))}
          zoomed={zoomed}
          onZoom={setZoomed}
          onOnlyPath={setOnlyPath}
          onFoldAll={(open) => setFolds({ ...UNTOUCHED, rest: open })}
          onChoose={choose}
        />
      )}
      <div className="waterfall-body" aria-busy={busy}>
        <SpanRows
          {...axis}
          zoomed={zoomed}
          shown={shown}
          asking={asking}
          cast={cast}
          path={path}
          folds={folds}
          selected={ids}
          sought={sought}
          onTurn={(row, open) => setFolds(turned(folds, row, open))}
          onChoose={choose}
        />
        {detailed && (
          <SpanDetail
            key={detailed.id}
            row={detailed}
            asking={asking}
            cast={cast}
            criticalMs={path.get(detailed)}
            onClose={() =>
              reticent ? setChosenHere(undefined) : deselect({ kind: "span", traceId, spanId: detailed.id })
            }
          />
        )}
      </div>
    </>
  );
}
