import { useEffect } from "react";
import { useAnswer } from "../api/answers";
import { graphql } from "../api/graphql";
import { usePaced } from "../plain/paced";

const PAUSE_MS = 3000;

const Pending = graphql(`subscription PendingCount {
  mind { position actions(verdicts: [PENDING], first: 1) { totalCount } }
}`);

const Proposals = graphql(`query ProposalCount { mind { trusts { next { proposed } } } }`);

/** Pending actions and proposed promotions. It is of the present, whatever instant is in view. */
export function WaitingCount() {
  const mind = useAnswer(Pending, {}).data?.mind;
  return mind ? <Count pending={mind.actions.totalCount} position={mind.position} /> : null;
}

function Count({ pending, position }: { pending: number; position: number }) {
  // Scores cost too much to work out at every event.
  const trusts = useAnswer(Proposals, {}, String(usePaced(position, PAUSE_MS))).data?.mind.trusts ?? [];
  const count = pending + trusts.filter(({ next }) => next?.proposed).length;
  useEffect(() => {
    if (count === 0) return;
    const plain = document.title;
    document.title = `(${count}) ${plain}`;
    return () => {
      document.title = plain;
    };
  }, [count]);
  if (count === 0) return null;
  return (
    <span className="header-count">
      <span className="unseen">, waiting: </span>
      {count > 99 ? "99+" : count}
    </span>
  );
}
