import { useRef } from "react";
import { useAnswer } from "../api/answers";
import { graphql } from "../api/graphql";
import { useSize } from "../shell/size";
import { fromIso, type Instant, MILLISECOND, toIso } from "./instant";
import { fractionAt, type Stretch, ticks } from "./stretch";

const MarksSubscription = graphql(`
  subscription Marks($until: DateTime) {
    mind {
      traces(first: 100, filter: { until: $until }) {
        nodes { id status startedAt durationMs }
        pageInfo { hasNextPage }
      }
    }
  }
`);

const TICK_WIDTH = 84;

interface Props {
  stretch: Stretch;
  /** The end of a zoomed stretch. The whole history has none that stands still. */
  until: Instant | null;
  at: Instant;
  selected: string | null;
}

/** The picture behind the slider: round times, and a mark for each of the newest traces. */
export function Track({ stretch, until, at, selected }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const { width } = useSize(element);
  const page = useAnswer(MarksSubscription, { until: until === null ? null : toIso(until) }).data?.mind
    .traces;
  const x = (instant: Instant) => fractionAt(stretch, instant) * width;
  const marks = (page?.nodes ?? []).map((trace) => {
    const from = fromIso(trace.startedAt);
    return { ...trace, from, to: from + trace.durationMs * MILLISECOND };
  });
  const oldest = page?.pageInfo.hasNextPage ? marks.at(-1) : undefined;

  return (
    <div className="track" ref={element} aria-hidden="true">
      <div className="track-elapsed" style={{ width: x(at) }} />
      {oldest && <div className="track-unmarked" style={{ width: x(oldest.from) }} />}
      {marks
        .filter(({ from, to }) => to >= stretch.from && from <= stretch.to)
        .map(({ id, status, from, to }) => (
          <div
            key={id}
            className="track-mark"
            data-status={status}
            data-selected={id === selected}
            style={{ left: x(from), width: x(to) - x(from) }}
          />
        ))}
      {ticks(stretch, Math.floor(width / TICK_WIDTH))
        .filter((tick) => x(tick.at) > 28 && x(tick.at) < width - 28)
        .map((tick) => (
          <span key={tick.at} className="track-tick" style={{ left: x(tick.at) }}>
            {tick.label}
          </span>
        ))}
    </div>
  );
}
