import { formatCount } from "../usage/figures";
import { TraceLink } from "./parts";
import type { Feed } from "./reading";

const STEPS = [
  ["fetched", "Fetched"],
  ["unseen", "Unseen"],
  ["relevant", "Relevant"],
  ["new", "New"],
  ["kept", "Kept"],
] as const;

export function Funnel({ feed: { topics, funnel, looks } }: { feed: Feed }) {
  const [latest] = looks;
  const sought = [...topics, "what memory is about"].join(", ");
  return (
    <>
      {latest && (
        <ol className="senses-funnel" aria-label="Funnel">
          {STEPS.map(([step, title]) => (
            <li key={step}>
              {title} <progress aria-hidden max={funnel.fetched || 1} value={funnel[step]} />
              <b>{formatCount(funnel[step])}</b>
            </li>
          ))}
        </ol>
      )}
      {funnel.dropped.map(({ reason, why, count }) => (
        <p key={reason} className="plain-note">
          {formatCount(count)} dropped: {why}
        </p>
      ))}
      <p className="plain-note">
        It looks for: {sought}.{" "}
        {latest?.byMeaning === false && "Without an embedder, only words were compared. "}
        {latest ? (
          <TraceLink trace={latest.traceId}>Trace of the latest items</TraceLink>
        ) : (
          "No item has come yet."
        )}
      </p>
    </>
  );
}
