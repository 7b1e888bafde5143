import { type ReactNode, useState } from "react";
import { type Asked, useCalm } from "../plain/Calm";
import { Empty, Unanswered } from "../plain/Empty";
import { Facts } from "../plain/Facts";
import { formatMoment, fromIso } from "../time/instant";
import { Answers, Refusal } from "./Answers";
import { type Cursor, useCursor } from "./cursor";
import { Exact } from "./ExactText";
import { openTrust } from "./links";
import { Row } from "./Row";
import { DecidePromotion, EvidenceQuery, type Pair } from "./readings";
import { Sheet, TrustLink } from "./Sheet";
import { useSender } from "./sending";
import { formatScore, nameOf, previewOf, TIER_NAMES } from "./words";

type Proposal = Pair & { id: string; next: NonNullable<Pair["next"]> };

/** The tier is part of the id, so that the next promotion of the same pair is another entry. */
export function proposalsOf(pairs: readonly Pair[]): Proposal[] {
  return pairs.flatMap(({ next, ...pair }) =>
    next?.proposed ? { ...pair, next, id: JSON.stringify([pair.agent, pair.action, next.tier]) } : [],
  );
}

const MEANINGS: Record<Pair["tier"], string> = {
  T0: "only observe",
  T1: "offer this as a suggestion, without acting",
  T2: "ask you each time, and act if you approve",
  T3: "do this without asking, and tell you afterwards",
  T4: "do this without asking or telling you",
};

interface Props {
  asked: Asked<{ trusts: Pair[] }>;
  cursor: Cursor;
  grants: boolean;
  head: ReactNode;
}

export function Promotions({ asked, cursor, grants, head }: Props) {
  const proposals = proposalsOf(asked.data?.trusts ?? []);
  const moveOn = useCursor(
    proposals.map(({ id }) => id),
    cursor,
  );
  const open = proposals.find(({ id }) => id === cursor.open);
  return (
    <>
      <section className="panel" aria-label="Inbox" aria-busy={asked.busy}>
        {head}
        <Unanswered asked={asked} what="promotions" />
        {asked.data && proposals.length === 0 && (
          <Empty title="No promotion is proposed">
            One is, once a score reaches the mark of the next tier.
          </Empty>
        )}
        {proposals.length > 0 && (
          <ul className="plain-scroll inbox-list" aria-label="Promotions">
            {proposals.map((each) => (
              <Row
                key={each.id}
                id={each.id}
                cursor={cursor}
                about={each}
                badge={<Rise proposal={each} />}
                detail={`from ${TIER_NAMES[each.tier]} to ${TIER_NAMES[each.next.tier]}`}
                when={`score ${formatScore(each.score)}`}
              />
            ))}
          </ul>
        )}
      </section>
      {cursor.open === undefined || !asked.data ? (
        <div className="panel" />
      ) : (
        <Sheet
          key={cursor.open}
          label="Promotion"
          about={open}
          badge={open && <Rise proposal={open} />}
          onClose={() => cursor.onOpen(undefined)}
        >
          {open ? (
            <Evidence proposal={open} />
          ) : (
            <p className="placeholder">This promotion is no longer proposed.</p>
          )}
          {open && grants && !asked.busy && <Granting proposal={open} onDone={() => moveOn(open.id)} />}
        </Sheet>
      )}
    </>
  );
}

function Rise({ proposal: { tier, next } }: { proposal: Proposal }) {
  return (
    <span className="inbox-badge" data-tone="waiting">
      {tier} to {next.tier}
    </span>
  );
}

function Evidence({ proposal }: { proposal: Proposal }) {
  const { agent, action, next, good, bad } = proposal;
  const changes = useCalm(EvidenceQuery, { agent, action }).data?.trust.history.nodes ?? [];
  return (
    <div className="plain-scroll inbox-body">
      <Facts
        className="inbox-facts"
        facts={{
          Now: <TrustLink pair={proposal} />,
          [`Mark for ${next.tier}`]: next.mark.toFixed(2),
          Evidence: `${good.toFixed(1)} good, ${bad.toFixed(1)} bad`,
        }}
      />
      <p>
        At {next.tier}, <Exact text={agent} /> will {MEANINGS[next.tier]}.
      </p>
      <ol className="inbox-evidence" aria-label="Latest evidence">
        {changes.map(
          ({ position, at, word, score, action }) =>
            word && (
              <li key={position}>
                <span>{word.charAt(0) + word.slice(1).toLowerCase()}</span>
                <code className="clip">{action && <Exact text={previewOf(action)} />}</code>
                <small>{formatMoment(fromIso(at))}</small>
                <small>{formatScore(score)}</small>
              </li>
            ),
        )}
      </ol>
      <p>
        <button type="button" className="plain-link" onClick={() => openTrust(proposal)}>
          See all of it on the Trust page
        </button>
      </p>
    </div>
  );
}

function Granting({ proposal, onDone }: { proposal: Proposal; onDone: () => void }) {
  const { send, busy, refusal } = useSender();
  const [answered, setAnswered] = useState(false);
  const { agent, action, next } = proposal;
  const answer = async (grant: boolean, reason: string) => {
    const news = `${grant ? "Granted" : "Declined"} ${next.tier} in ${nameOf(proposal)}`;
    const done = await send(
      DecidePromotion,
      { agent, action, tier: next.tier, grant, reason: reason || null },
      news,
    );
    setAnswered(done);
    if (done) onDone();
    return done;
  };
  const field = { label: "Why not yet? It is proposed again with new evidence.", verb: "Decline" };
  return (
    <Answers
      busy={busy || answered}
      answers={[
        { key: "y", label: `Grant ${next.tier}`, primary: true, give: () => answer(true, "") },
        { key: "n", label: "Decline", field, give: (reason) => answer(false, reason) },
      ]}
    >
      <Refusal text={refusal} />
    </Answers>
  );
}
