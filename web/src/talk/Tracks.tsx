import { formatDuration } from "../time/instant";
import { Parts } from "./Parts";
import type { Turn } from "./readings";

type Run = Turn["tracks"][number];

const OUTCOMES: Record<Run["outcome"], string> = {
  FOUND: "found something",
  NOTHING: "found nothing",
  SKIPPED: "skipped",
  LATE: "late",
  FAILED: "failed",
};

/** A remembered message is named by its event. */
function linked(line: string) {
  return line
    .split(/\[\[(event:\d+)]]/)
    .map((text, index) =>
      index % 2 ? { text: `(${text.replace(":", " ")})`, about: text } : { text, about: null },
    );
}

export function Tracks({ tracks }: { tracks: readonly Run[] }) {
  if (tracks.length === 0) return null;
  const tally = Object.entries(OUTCOMES).flatMap(([outcome, words]) => {
    const count = tracks.filter((run) => run.outcome === outcome).length;
    return count > 0 ? `${count} ${words}` : [];
  });
  return (
    <details className="talk-tracks">
      <summary>Tracks: {tally.join(", ")}</summary>
      <ul aria-label="Tracks">
        {tracks.map(({ track, number, outcome, reason, durationMs, result }) => (
          <li key={track} data-outcome={outcome}>
            <p>
              <strong>
                {number} {track.toLowerCase()}
              </strong>{" "}
              <b>{OUTCOMES[outcome]}</b>
              {outcome !== "SKIPPED" && ` · ${formatDuration(durationMs)}`}
            </p>
            <p>{reason}</p>
            {[...new Set(result?.lines)].map((line) => (
              <p key={line} className="talk-finding">
                <Parts parts={linked(line)} />
              </p>
            ))}
          </li>
        ))}
      </ul>
    </details>
  );
}
