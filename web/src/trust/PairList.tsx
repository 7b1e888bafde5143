import { type FormEvent, useState } from "react";
import { spelledOut } from "../inbox/exact";
import { TIER_NAMES } from "../inbox/words";
import { type Asked, useMoment } from "../plain/Calm";
import { BackToLive, Empty, Unanswered } from "../plain/Empty";
import type { Standing } from "./reading";
import { formatScore, tellWayUp } from "./words";

interface Names {
  agent?: string;
  action?: string;
}

interface Props {
  asked: Asked<{ trusts: Standing[] }>;
  open: Names;
  governs: boolean;
  onOpen: (names: Names) => void;
}

export function PairList({ asked, open, governs, onOpen }: Props) {
  const { at } = useMoment();
  const pairs = asked.data?.trusts ?? [];
  const agents = [...new Set(pairs.map(({ agent }) => agent))];
  return (
    <section className="panel" aria-label="Trust" aria-busy={asked.busy}>
      <header className="panel-head">
        <h2>Trust</h2>
      </header>
      <div className="plain-scroll">
        <Unanswered asked={asked} what="agents" />
        {asked.data && pairs.length === 0 && (
          <Empty title={at === null ? "No agent has asked to act yet" : "No agent had asked by this instant"}>
            <p>
              An agent asks with <code>requestAction</code>, and earns its tiers from your answers.
            </p>
            {at !== null && <BackToLive />}
          </Empty>
        )}
        {agents.map((agent) => (
          <ul key={agent} aria-label={agent}>
            <li>
              <button
                type="button"
                className="plain-row trust-agent"
                aria-current={open.agent === agent && !open.action}
                onClick={() => onOpen({ agent })}
              >
                <strong className="clip">{spelledOut(agent)}</strong>{" "}
                <span className="plain-link">Dimensions</span>
              </button>
            </li>
            {pairs
              .filter((pair) => pair.agent === agent)
              .map((pair) => (
                <li key={pair.action}>
                  <Row
                    pair={pair}
                    current={open.agent === agent && open.action === pair.action}
                    onOpen={() => onOpen({ agent, action: pair.action })}
                  />
                </li>
              ))}
          </ul>
        ))}
      </div>
      {governs && <AnotherPair onOpen={onOpen} />}
    </section>
  );
}

function Row({ pair, current, onOpen }: { pair: Standing; current: boolean; onOpen: () => void }) {
  return (
    <button type="button" className="plain-row trust-pair" aria-current={current} onClick={onOpen}>
      <span className="trust-tier" title={TIER_NAMES[pair.tier]}>
        {pair.tier}
      </span>
      <code className="clip">{spelledOut(pair.action)}</code>
      <span title="Score">{formatScore(pair.score)}</span>
      <span className={pair.next?.proposed ? "plain-note trust-proposed" : "plain-note"}>
        {tellWayUp(pair)}
        {pair.next && pair.ceiling !== "T4" && ` · ceiling ${pair.ceiling}`}
      </span>
      <progress value={pair.score} aria-hidden />
    </button>
  );
}

/** So that a tier can be set before the first request. */
function AnotherPair({ onOpen }: Pick<Props, "onOpen">) {
  const [agent, setAgent] = useState("");
  const [action, setAction] = useState("");
  const submit = (event: FormEvent) => {
    event.preventDefault();
    onOpen({ agent: agent.trim(), action: action.trim() });
  };
  return (
    <details className="trust-another">
      <summary className="plain-note">A pair that has not asked yet</summary>
      <form className="trust-form" onSubmit={submit}>
        <input
          aria-label="Agent"
          placeholder="Agent"
          value={agent}
          onChange={(e) => setAgent(e.target.value)}
        />
        <input
          aria-label="Class of action"
          placeholder="Class of action"
          value={action}
          onChange={(e) => setAction(e.target.value)}
        />
        <button type="submit" className="button" disabled={!agent.trim() || !action.trim()}>
          Open
        </button>
      </form>
    </details>
  );
}
