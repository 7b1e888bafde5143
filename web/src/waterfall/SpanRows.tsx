import { type CSSProperties, type KeyboardEvent, useLayoutEffect, useMemo, useRef, useState } from "react";
import { useSize } from "../shell/size";
import { formatDuration } from "../time/instant";
import { type Cast, memberOf } from "../traces/cast";
import type { Path } from "./critical";
import { type Folds, isOpen, moveFor } from "./folding";
import { axisAround, axisTicks, ROW_HEIGHT, scrollToKeep, scrollToShow, visibleRows } from "./geometry";
import type { Row } from "./outline";
import { type Asking, useWords } from "./reading";
import { type RowActions, SpanRow } from "./SpanRow";
import "./rows.css";

const TICK_WIDTH = 72;
const AXIS_HEIGHT = 26;
// Words are asked for in blocks that reach past the view, so that a steady scroll finds them waiting.
const BLOCK = 50;

interface Props {
  shown: readonly Row[];
  asking: Asking;
  cast: Cast;
  path: Path;
  folds: Folds;
  axisMs: number;
  viewedMs: number | null;
  crowded: boolean;
  zoomed: boolean;
  selected: readonly string[];
  /** Changes whenever the last selected row is to be brought into view. */
  sought: string | undefined;
  onTurn: (row: Row, open: boolean) => void;
  onChoose: (row: Row, event: { shiftKey: boolean }) => void;
}

export function SpanRows({ shown, folds, axisMs, viewedMs, selected, sought, ...props }: Props) {
  const viewport = useRef<HTMLDivElement>(null);
  const lane = useRef<HTMLDivElement>(null);
  const [topRow, setTopRow] = useState(0);
  const [cursor, setCursor] = useState({ id: "", index: 0 });
  const { height } = useSize(viewport);
  const [from, to] = visibleRows(shown.length, topRow * ROW_HEIGHT, height);
  const blocks = [Math.max(0, Math.floor(from / BLOCK) - 1), Math.ceil(to / BLOCK) + 1] as const;
  const words = useWords(props.asking, shown.slice(blocks[0] * BLOCK, blocks[1] * BLOCK));

  const indexOf = (id?: string) => shown.findIndex((row) => row.id === id);
  const bringIntoView = (index: number) => {
    const box = viewport.current;
    if (!box || index < 0) return;
    box.scrollTop = scrollToShow(index, box.scrollTop, box.clientHeight - AXIS_HEIGHT);
    setCursor({ id: shown[index]?.id ?? "", index });
  };

  const before = useRef(shown);
  useLayoutEffect(() => {
    const box = viewport.current;
    const kept = box ? scrollToKeep(before.current, shown, box.scrollTop) : 0;
    if (box && kept !== box.scrollTop) box.scrollTop = kept;
    before.current = shown;
  }, [shown]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a trace that merely grows must not be scrolled
  useLayoutEffect(() => bringIntoView(indexOf(selected.at(-1))), [sought]);

  // The cursor's row is the list's one Tab stop, and stays in the document wherever the list is scrolled.
  const stop = Math.max(
    0,
    shown[cursor.index]?.id === cursor.id ? cursor.index : cursor.id ? indexOf(cursor.id) : 0,
  );
  const steered = useRef(false);
  useLayoutEffect(() => {
    if (steered.current)
      viewport.current?.querySelector<HTMLElement>('[tabindex="0"]')?.focus({ preventScroll: true });
    steered.current = false;
  });
  const steer = (event: KeyboardEvent, row: Row) => {
    const move = moveFor(event.key, shown, row, isOpen(row, folds), Math.floor(height / ROW_HEIGHT) - 1);
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    if ("open" in move) return props.onTurn(row, move.open);
    steered.current = true;
    bringIntoView(indexOf(move.to?.id));
  };
  const handlers = { onKeyDown: steer, onTurn: props.onTurn, onChoose: props.onChoose };
  const actions = useRef<RowActions>(handlers);
  actions.current = handlers;

  const inView = Array.from({ length: to - from }, (_, offset) => from + offset);
  const indexes = stop < from ? [stop, ...inView] : stop >= to ? [...inView, stop] : inView;
  const seen = shown.slice(topRow, topRow + Math.ceil(height / ROW_HEIGHT));
  const fitted = props.zoomed && axisAround(seen.filter((row) => row.below === 0 || !isOpen(row, folds)));
  const whole = useMemo(() => ({ offsetMs: 0, durationMs: axisMs }), [axisMs]);
  const axis = fitted || whole;
  const ticks = axisTicks(axis.durationMs, Math.floor(useSize(lane).width / TICK_WIDTH));
  const percent = (ms: number) => `${(ms / axis.durationMs) * 100}%`;
  const sinceMs = viewedMs === null ? -1 : viewedMs - axis.offsetMs;
  const viewed = sinceMs >= 0 && sinceMs <= axis.durationMs ? percent(sinceMs) : null;
  const metered = useMemo(() => shown.some((row) => row.tokens > 0 || row.unpriced > 0), [shown]);

  return (
    <div
      className="waterfall-rows"
      ref={viewport}
      data-crowded={props.crowded}
      data-metered={metered}
      style={{ "--grid": percent(ticks[1] ?? axis.durationMs) } as CSSProperties}
      onScroll={(event) => setTopRow(Math.floor(event.currentTarget.scrollTop / ROW_HEIGHT))}
    >
      <div className="waterfall-columns waterfall-axis" aria-hidden="true" style={{ height: AXIS_HEIGHT }}>
        <span className="waterfall-name">Span</span>
        <span className="waterfall-organism" />
        <div className="waterfall-lane" ref={lane}>
          {ticks.map((ms) => (
            <span key={ms} style={{ left: percent(ms) }}>
              {tickLabel(ms, axis.offsetMs)}
            </span>
          ))}
        </div>
        <span className="waterfall-figure">Time</span>
        <span className="waterfall-figure waterfall-usage">Tokens</span>
        <span className="waterfall-figure waterfall-usage">Cost</span>
      </div>
      <ol aria-label="Spans" style={{ height: shown.length * ROW_HEIGHT }}>
        {indexes.map((index) => {
          const row = shown[index];
          return (
            row && (
              <li
                key={row.id}
                aria-posinset={index + 1}
                aria-setsize={shown.length}
                style={{ top: index * ROW_HEIGHT, height: ROW_HEIGHT }}
              >
                <SpanRow
                  row={row}
                  brief={words.get(row.id)}
                  member={memberOf(props.cast, row.organism)}
                  axis={axis}
                  viewed={viewed}
                  open={isOpen(row, folds)}
                  critical={props.path.has(row)}
                  selected={selected.includes(row.id)}
                  stop={index === stop}
                  actions={actions}
                />
              </li>
            )
          );
        })}
      </ol>
    </div>
  );
}

function tickLabel(ms: number, originMs: number): string {
  if (originMs === 0) return ms === 0 ? "0" : formatDuration(ms);
  return ms === 0 ? formatDuration(originMs) : `+${formatDuration(ms)}`;
}
