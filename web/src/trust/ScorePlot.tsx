import { type KeyboardEvent, type MouseEvent, useMemo, useRef, useState } from "react";
import { useSize } from "../shell/size";
import { DAY, formatDay, formatMoment, fromIso } from "../time/instant";
import { type Layout, layOut, MARGIN, MARKS, nearest } from "./plot";
import type { Change, Pair } from "./reading";
import { formatScore, tellChange, toneOf } from "./words";
import "./plot.css";

interface Props {
  curve: Pair["curve"];
  changes: readonly Change[];
  open: string | undefined;
  onOpen: (event: string) => void;
}

export function ScorePlot({ curve, changes, open, onOpen }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(frame);
  const layout = useMemo(() => layOut(curve, changes, width, height), [curve, changes, width, height]);
  const { points } = layout;
  const [pointed, setPointed] = useState<number | null>(null);
  const opened = points.findIndex(({ change }) => String(change.position) === open);
  const last = points.length - 1;
  const index = Math.min(pointed ?? (opened < 0 ? last : opened), last);
  const current = points[index]?.change;
  const told =
    current &&
    `${formatMoment(fromIso(current.at))} · ${tellChange(current)} · ${formatScore(current.score)}`;

  const under = ({ clientX, clientY, currentTarget }: MouseEvent) => {
    const { left, top } = currentTarget.getBoundingClientRect();
    return nearest(points, clientX - left, clientY - top);
  };
  const choose = (at: number) => onOpen(String(points[at]?.change.position));
  const press = (event: KeyboardEvent) => {
    const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: last }[event.key];
    if (to !== undefined) setPointed(Math.max(0, Math.min(last, to)));
    else if (event.key === "Enter") choose(index);
    else return;
    event.preventDefault();
  };

  return (
    <>
      <header className="trust-plot-head">
        <h3>Score over time</h3>
        <p className="plain-note clip" aria-hidden>
          {pointed === null ? "Each point opens its action" : told}
        </p>
      </header>
      <div
        className="trust-plot"
        ref={frame}
        role="slider"
        tabIndex={0}
        aria-label="Score over time"
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={index}
        aria-valuetext={told}
        onPointerMove={(event) => setPointed(under(event))}
        onPointerLeave={() => setPointed(null)}
        onFocus={() => setPointed(index)}
        onBlur={() => setPointed(null)}
        onClick={(event) => choose(under(event))}
        onKeyDown={press}
      >
        {width > 0 && <Drawing {...{ layout, width, height, opened }} pointed={pointed ?? -1} />}
      </div>
    </>
  );
}

interface DrawingProps {
  layout: Layout;
  width: number;
  height: number;
  opened: number;
  pointed: number;
}

function Drawing({ layout: { y, path, points, bands, ticks, span }, width, height, ...rings }: DrawingProps) {
  const right = width - MARGIN.right;
  const name = span > ticks.length * DAY ? formatDay : formatMoment;
  const level = (score: number, label: string, dashed: boolean) => (
    <g key={label} transform={`translate(0 ${Math.round(y(score)) + 0.5})`}>
      <line x1={MARGIN.left} x2={right} strokeDasharray={dashed ? "3 4" : undefined} />
      <text x={MARGIN.left - 10} dy="0.32em" textAnchor="end">
        {label}
      </text>
    </g>
  );
  return (
    <svg width={width} height={height} aria-hidden>
      {bands.map(({ from, to, change, labelled }) => (
        <g key={change.position} className="trust-band" data-shift={change.shift}>
          <rect x={from} y={2} width={to - from} height={18} opacity={0.1 + 0.09 * Number(change.tier[1])} />
          {change.shift && <line x1={from} x2={from} y1={2} y2={y(0)} />}
          {labelled && (
            <text x={Math.min(from + 5, width - 16)} y={15}>
              {change.tier}
            </text>
          )}
        </g>
      ))}
      {level(0, "0", false)}
      {MARKS.map(([tier, mark]) => level(mark, `${tier} ${mark.toFixed(2)}`, true))}
      {ticks.map(({ x, at }, index) => (
        <text
          key={x}
          x={x}
          y={height - 6}
          textAnchor={index === 0 ? "start" : index === ticks.length - 1 ? "end" : "middle"}
        >
          {name(at)}
        </text>
      ))}
      <path d={path} />
      {points.map(
        ({ x, y, change }) =>
          change.word && (
            <circle
              key={change.position}
              cx={x}
              cy={y}
              r={change.word === "FAILED" ? 5.5 : 3.5}
              data-tone={toneOf(change)}
            />
          ),
      )}
      {Object.entries(rings).map(([kind, index]) => {
        const point = points[index];
        return point && <circle key={kind} className={`trust-${kind}`} cx={point.x} cy={point.y} r={8} />;
      })}
    </svg>
  );
}
