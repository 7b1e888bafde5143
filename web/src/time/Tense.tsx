import { useConnection } from "../api/answers";
import { useStore } from "../shell/store";
import { formatDuration, type Instant, MILLISECOND, SECOND } from "./instant";

/** Says whether the page shows now or the past. */
export function Tense({ at, now }: { at: Instant | null; now: Instant }) {
  const failing = useStore(useConnection().problems).size > 0;
  const stalled = at === null && failing;
  const distance =
    at === null ? "" : formatDuration((Math.ceil((Math.abs(now - at) + 1) / SECOND) * SECOND) / MILLISECOND);
  return (
    <p className="time-tense" data-stalled={stalled}>
      <strong role="status" aria-label="Time in view">
        {at === null ? (stalled ? "Not live" : "Live") : at > now ? "Future" : "Past"}
      </strong>
      {at !== null && <span className="clip">{at > now ? `in ${distance}` : `${distance} ago`}</span>}
    </p>
  );
}
