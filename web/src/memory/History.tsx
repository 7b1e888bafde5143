import { go } from "../shell/navigation";
import { formatMoment, fromIso } from "../time/instant";
import { useCommander, useVisit } from "./asking";
import { UndoCorrection, UnmergeEntity } from "./commands";
import { Refusal } from "./Dialog";
import type { Entity } from "./entity";
import { Part } from "./Part";

export function History({ entity: { id, merges, history } }: { entity: Entity }) {
  const { scope, curates } = useVisit();
  const { run, busy, refusal } = useCommander();
  const offer = (label: string, act: () => void) =>
    curates && (
      <button type="button" className="memory-quiet-button" disabled={busy} onClick={act}>
        {label}
      </button>
    );
  return (
    <>
      {merges.length > 0 && (
        <Part title="Merged into it">
          <ul>
            {merges.map(({ part, name, reason }) => (
              <li key={part} className="memory-change">
                <p>{name}</p>
                {offer("Take out", () => run(UnmergeEntity, { scope, id, part }))}
                <p className="plain-note">{reason}</p>
              </li>
            ))}
          </ul>
        </Part>
      )}
      <Part title="History">
        <Refusal text={refusal} />
        <ol className="memory-history">
          {history.toReversed().map(({ at, text, correction }) => (
            <li key={`${at} ${text}`} className="memory-change">
              <p>{text}</p>
              {correction !== null && offer("Undo", () => run(UndoCorrection, { scope, correction }))}
              <button
                type="button"
                className="plain-note"
                title="Go to this instant"
                onClick={() => go({ at: fromIso(at) })}
              >
                {formatMoment(fromIso(at))}
              </button>
            </li>
          ))}
        </ol>
      </Part>
    </>
  );
}
