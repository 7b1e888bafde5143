import { type KeyboardEvent, type PointerEvent, useRef, useState } from "react";
import { useSize } from "../shell/size";
import { formatDate } from "../time/instant";
import { formatCount } from "../usage/figures";
import { layOut } from "./plot";
import type { Point, Setpoint } from "./reading";
import { formatValue, tellTarget } from "./words";

const WHEN = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" } as const;

const when = (point?: Point) => point && formatDate(new Date(point.at), WHEN);

function tell(point: Point, setpoint: Setpoint): string {
  if (point.value === null) return `${when(point)}: no evidence`;
  const evidence = formatCount(point.evidence, setpoint.evidenceNoun);
  return `${when(point)}: ${formatValue(point.value, setpoint)} from ${evidence}`;
}

export function DriftPlot({ setpoint }: { setpoint: Setpoint }) {
  const frame = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(frame);
  const { series } = setpoint;
  const { places, path, target, miss } = layOut(setpoint, width, height);
  const [pointed, setPointed] = useState<number | null>(null);
  const last = series.length - 1;
  const index = Math.min(pointed ?? last, last);
  const [point, place] = [series[index], places[index]];
  const told = point && tell(point, setpoint);
  const pointAt = (to: number) => setPointed(Math.max(0, Math.min(last, to)));

  const hover = ({ clientX, currentTarget }: PointerEvent) =>
    pointAt(Math.round(((clientX - currentTarget.getBoundingClientRect().left) / width) * last));
  const press = (event: KeyboardEvent) => {
    const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: last }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    pointAt(to);
  };

  return (
    <figure className="policy-plot">
      <div
        ref={frame}
        role="slider"
        tabIndex={0}
        aria-label={`${setpoint.id} over time`}
        aria-valuemax={last}
        aria-valuenow={index}
        aria-valuetext={told}
        onKeyDown={press}
        onPointerMove={hover}
        onPointerLeave={() => setPointed(null)}
        onBlur={() => setPointed(null)}
      >
        <svg width={width} height={height} aria-hidden>
          <rect width={width} {...miss} />
          <line x2={width} y1={target} y2={target} strokeDasharray="3 4" />
          <text x={6} y={target + (miss.y ? 13 : -5)}>
            {tellTarget(setpoint).replace(/^\S+/, "target")}
          </text>
          {pointed !== null && <line x1={place?.x} x2={place?.x} y2={height} />}
          <path d={path} />
          {place?.y != null && <circle cx={place.x} cy={place.y} r={4} data-tone={point?.status} />}
        </svg>
      </div>
      <figcaption className="plain-note" aria-hidden>
        <span className="clip">{pointed === null ? when(series[0]) : told}</span>
        {pointed === null && <span>{when(series[last])}</span>}
      </figcaption>
    </figure>
  );
}
