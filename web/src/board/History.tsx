import { go } from "../shell/navigation";
import { fromIso } from "../time/instant";
import { moment } from "./Holder";
import { COLUMNS, type WholeCard } from "./reading";

type Step = WholeCard["history"]["nodes"][number];

function tell(step: Step, before: Step | undefined): string {
  const column = COLUMNS[step.column];
  const until = step.claim ? ` until ${moment(step.claim.until)}` : "";
  const place = step.board === before?.board ? column : `${column} on ${step.board}`;
  const stayed = step.board === before?.board && step.column === before.column;
  const deeds: Record<Step["kind"], string> = {
    ADDED: `added it to ${place}`,
    RETITLED: `titled it “${step.text}”`,
    DESCRIBED: "wrote its description",
    NOTED: "left a note",
    MOVED: stayed ? `moved it within ${column}` : `moved it to ${place}`,
    CLAIMED: `claimed it${until}`,
    RENEWED: `renewed the claim${until}`,
    RELEASED: "released it",
    CLOSED: "closed it",
    REOPENED: `reopened it in ${place}`,
  };
  return deeds[step.kind];
}

export function Earlier({ of }: { of: { totalCount: number; nodes: unknown[] } }) {
  const count = of.totalCount - of.nodes.length;
  return count > 0 && <p className="plain-note">{count} earlier, which the past shows.</p>;
}

export function History({ history }: Pick<WholeCard, "history">) {
  return (
    <section>
      <h3 className="plain-heading">History</h3>
      <Earlier of={history} />
      <ol className="board-history" aria-label="History">
        {history.nodes.map((step, index) => (
          <li key={step.position}>
            <span>
              <b>{step.by}</b> {tell(step, history.nodes[index - 1])}
            </span>
            <button
              type="button"
              className="plain-link"
              title="See the board as it was then"
              onClick={() => go({ at: fromIso(step.at) })}
            >
              {moment(step.at)}
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}
