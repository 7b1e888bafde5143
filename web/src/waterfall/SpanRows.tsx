import { type CSSProperties, useRef, useState } from "react";
import { useSize } from "../shell/size";
import { formatDuration } from "../time/instant";
import { Status } from "../traces/Status";
import { axisLength, axisTicks, bar, ROW_HEIGHT, visibleRows } from "./geometry";
import type { Span } from "./reading";

const TICK_WIDTH = 72;
const DEEPEST_INDENT = 10;

interface Props {
  spans: readonly Span[];
  traceMs: number;
  selected: string | null;
  onSelect: (id: string) => void;
}

export function SpanRows({ spans, traceMs, selected, onSelect }: Props) {
  const viewport = useRef<HTMLDivElement>(null);
  const axis = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const [from, to] = visibleRows(spans.length, scrollTop, useSize(viewport).height);
  const axisMs = axisLength(traceMs, spans);
  const ticks = axisTicks(axisMs, Math.floor(useSize(axis).width / TICK_WIDTH));
  const grid = { "--grid": `${((ticks[1] ?? axisMs) / axisMs) * 100}%` } as CSSProperties;

  return (
    <div
      className="spans"
      ref={viewport}
      style={grid}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
    >
      <div className="span-columns span-axis" aria-hidden="true">
        <span>Span</span>
        <div ref={axis}>
          {ticks.map((ms) => (
            <span key={ms} style={{ left: `${(ms / axisMs) * 100}%` }}>
              {ms === 0 ? "0" : formatDuration(ms)}
            </span>
          ))}
        </div>
      </div>
      <ol aria-label="Spans" style={{ height: spans.length * ROW_HEIGHT, paddingTop: from * ROW_HEIGHT }}>
        {spans.slice(from, to).map((span, index) => (
          <li
            key={span.id}
            aria-posinset={from + index + 1}
            aria-setsize={spans.length}
            style={{ height: ROW_HEIGHT }}
          >
            <Row span={span} axisMs={axisMs} selected={span.id === selected} onSelect={onSelect} />
          </li>
        ))}
      </ol>
    </div>
  );
}

function Row(props: { span: Span; axisMs: number; selected: boolean; onSelect: Props["onSelect"] }) {
  const { span } = props;
  const { left, width } = bar(span, props.axisMs);
  return (
    <button
      type="button"
      className="span-columns span"
      data-kind={span.kind}
      data-status={span.status}
      aria-expanded={props.selected}
      onClick={() => props.onSelect(span.id)}
    >
      <span
        className="span-name"
        style={{ "--depth": Math.min(span.depth, DEEPEST_INDENT) } as CSSProperties}
      >
        {span.status === "OK" ? <span className="span-dot" /> : <Status status={span.status} />}
        <span className="clip" title={span.name}>
          {span.name}
        </span>
        {span.detached && (
          <span className="tag" title="Its parent span has not arrived">
            no parent
          </span>
        )}
        {span.kind !== "OTHER" && <span className="span-kind">{span.kind.toLowerCase()}</span>}
      </span>
      <span className="span-lane">
        <span className="span-bar" style={{ left: `${left}%`, width: `${width}%` }} />
      </span>
      <span className="span-duration">{formatDuration(span.durationMs)}</span>
    </button>
  );
}
