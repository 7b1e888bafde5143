import { TIER_NAMES } from "../inbox/words";
import { formatMoment, fromIso } from "../time/instant";
import { GrantOrDecline } from "./Governing";
import type { Pair } from "./reading";
import { formatScore, tellChange, tellEvidence, tellWayUp } from "./words";

interface Props {
  pair: Pair;
  /** Whether the pair's history is its newest page. */
  newest: boolean;
  governs: boolean;
  onOpen: (event: string) => void;
}

export function WayUp({ pair, newest, governs, onOpen }: Props) {
  const { next, history, score } = pair;
  const demoted = pair.shift === "DEMOTED";
  const changes = newest ? history.nodes : [];
  const demotion = demoted && changes.find(({ shift }) => shift === "DEMOTED");
  const evidence = tellEvidence(changes);
  return (
    <section
      className="trust-card trust-way"
      aria-label={demoted ? "The way back" : "The way up"}
      data-tone={next?.proposed ? "mixed" : demoted ? "bad" : undefined}
    >
      <h3>{tellWayUp(pair)}</h3>
      {demotion && (
        <p>
          {tellChange(demotion)}, {formatMoment(fromIso(demotion.at))}.{" "}
          <button type="button" className="plain-link" onClick={() => onOpen(String(demotion.position))}>
            See the cause
          </button>
        </p>
      )}
      {pair.heldTier > pair.tier && <p>It holds {pair.heldTier}, which counts again if the ceiling rises.</p>}
      {next && (
        <p>
          {next.tier} ({TIER_NAMES[next.tier]}) needs a score of {next.mark.toFixed(2)}, and it has{" "}
          {formatScore(score)}.{" "}
          {next.approvalsNeeded > 0
            ? "An endorsement in the Inbox counts as an approval."
            : !next.proposed && "The owner turned it down, so the next good evidence proposes it again."}
        </p>
      )}
      {evidence && (
        <p className="plain-note">
          {history.pageInfo.hasNextPage ? "Its latest actions" : "Its actions"}: {evidence}.
        </p>
      )}
      {next?.proposed && governs && <GrantOrDecline key={next.tier} pair={pair} tier={next.tier} />}
    </section>
  );
}
