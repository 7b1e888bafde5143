import { useConnection } from "../api/answers";
import { useStore } from "../shell/store";
import { formatDuration, type Instant, MILLISECOND, SECOND } from "./instant";
import { useNow } from "./present";

/** Says whether the page shows now or the past. */
export function Tense({ at, skew }: { at: Instant | null; skew: number }) {
  const connection = useConnection();
  const failing = useStore(connection.problems).size > 0;
  const now = useNow(skew);
  const stalled = at === null && failing;
  const distance =
    at === null ? "" : formatDuration((Math.ceil(Math.abs(now - at) / SECOND) * SECOND) / MILLISECOND);
  return (
    <p className={stalled ? "tense stalled" : "tense"}>
      <strong role="status" aria-label="Time in view">
        {at === null ? (stalled ? "Not live" : "Live") : at > now ? "Future" : "Past"}
      </strong>
      {at !== null && <span>{at > now ? `in ${distance}` : `${distance} ago`}</span>}
    </p>
  );
}
