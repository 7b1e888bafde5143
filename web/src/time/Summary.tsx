import { useEffect, useRef, useState } from "react";
import { useAnswer } from "../api/answers";
import {
  formatClock,
  formatDay,
  formatDuration,
  fromIso,
  type Instant,
  MILLISECOND,
  MINUTE,
  toIso,
} from "./instant";
import { endOf, LatestQuery } from "./neighbours";

const ASK_EVERY_MS = 400;

interface Props {
  at: Instant | null;
  now: Instant;

  latest: Instant | null;
  labels: ReadonlyMap<string, string>;
}

/** The instant in view, and the last thing that had begun by then. */
export function Summary({ at, now, latest, labels }: Props) {
  const until = useThrottled((at ?? latest ?? now - (now % MINUTE)) + 1);
  const { data, busy } = useAnswer(LatestQuery, { until: toIso(until) });
  const [answered, setAnswered] = useState(until);
  if (!busy && answered !== until) setAnswered(until);
  const span = data?.mind.lastSpan;
  const instant = at ?? now;
  const quiet = span ? (at === null ? now : answered) - endOf(span) : 0;
  const who = span && (labels.get(span.organism) ?? span.organism);
  return (
    <div className="time-summary">
      <p className="time-summary-clock">
        <strong>{formatClock(instant)}</strong>
        <span className="clip">
          {quiet > MINUTE
            ? `quiet for ${formatDuration((quiet - (quiet % MINUTE)) / MILLISECOND)}`
            : formatDay(instant)}
        </span>
      </p>
      <p
        className="clip"
        title={span ? `${formatClock(fromIso(span.startedAt))} ${who}: ${span.summary}` : undefined}
      >
        {span ? (
          <>
            <b>{who}</b> {span.summary}
          </>
        ) : (
          data && `Nothing ${at === null ? "has" : "had"} happened yet.`
        )}
      </p>
    </div>
  );
}

/** Slow enough to be read during playback. */
function useThrottled<T>(value: T): T {
  const [shown, setShown] = useState(value);
  const changed = useRef(Number.NEGATIVE_INFINITY);
  useEffect(() => {
    const show = () => {
      changed.current = performance.now();
      setShown(value);
    };
    const timer = setTimeout(show, Math.max(0, changed.current + ASK_EVERY_MS - performance.now()));
    return () => clearTimeout(timer);
  }, [value]);
  return shown;
}
