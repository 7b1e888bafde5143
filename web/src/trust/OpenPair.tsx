import { TIER_NAMES } from "../inbox/words";
import { useRevision } from "../memory/asking";
import { useCalm } from "../plain/Calm";
import { Unanswered } from "../plain/Empty";
import { Facts } from "../plain/Facts";
import { Pager, usePages } from "../shell/Pager";
import { useAddress } from "./address";
import { type Cause, Causes } from "./Causes";
import { SetTier } from "./Governing";
import { type Change, PairQuery } from "./reading";
import { ScorePlot } from "./ScorePlot";
import { WayUp } from "./WayUp";
import { formatScore, tellChange, toneOf } from "./words";

const CHANGES = 200;

export function OpenPair({ agent, action, governs }: { agent: string; action: string; governs: boolean }) {
  const pages = usePages("");
  const asked = useCalm(PairQuery, { agent, action, first: CHANGES, after: pages.after }, useRevision());
  const [{ event }, setAddress] = useAddress();
  const pair = asked.data?.trust;
  if (!pair) return <Unanswered asked={asked} what="pair" />;
  const { history } = pair;
  const open = (event: string) => setAddress({ agent, action, event });
  const facts = {
    Tier: `${pair.tier} ${TIER_NAMES[pair.tier]}`,
    Score: formatScore(pair.score),
    Evidence: pair.good || pair.bad ? `${pair.good.toFixed(1)} good, ${pair.bad.toFixed(1)} bad` : "None yet",
    Ceiling: pair.ceiling,
    "Failures in a row": pair.failuresInARow > 0 ? pair.failuresInARow : null,
  };
  return (
    <div className="plain-scroll trust-body" aria-busy={asked.busy}>
      <Facts className="trust-facts" facts={facts} />
      <WayUp pair={pair} newest={pages.index === 0} governs={governs} onOpen={open} />
      {history.nodes.length > 0 && (
        <section className="trust-card" aria-label="History">
          <ScorePlot curve={pair.curve} changes={history.nodes} open={event} onOpen={open} />
          <Causes causes={history.nodes.map(causeOf)} open={event} onOpen={open}>
            <Pager pages={pages} size={CHANGES} noun="change" labels={["Newer", "Older"]} page={history} />
          </Causes>
        </section>
      )}
      {governs && <SetTier pair={pair} />}
    </div>
  );
}

function causeOf(change: Change): Cause {
  return {
    position: change.position,
    at: change.at,
    tone: toneOf(change),
    sentence: tellChange(change),
    result: formatScore(change.score),
    reason: change.reason,
    actionId: change.action?.id,
  };
}
