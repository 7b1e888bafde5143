import { useEffect, useRef, useState } from "react";
import { useMind } from "../api/answers";
import { useCommander } from "../memory/asking";
import { Opener, Refusal } from "../memory/Dialog";
import { Icon } from "../plain/Icon";
import type { Instant } from "../time/instant";
import { CloseCard, NoteCard, ReleaseCard, ReopenCard } from "./commands";
import { Deleting, Editing, Leasing, Moving } from "./dialogs";
import { Earlier, History } from "./History";
import { Holder, moment } from "./Holder";
import { CARD, COLUMNS, type WholeCard } from "./reading";

interface Props {
  number: number;
  at: Instant | null;
  changes: boolean;
  boards: string[];
  onClose: () => void;
}

export function OpenCard({ number, at, changes, boards, onClose }: Props) {
  const { data, busy } = useMind(CARD, { number }, at);
  const card = data?.card;
  // Here, so that a look at the past does not lose it.
  const [draft, setDraft] = useState("");
  const panel = useRef<HTMLElement>(null);
  useEffect(() => panel.current?.focus(), []);
  return (
    <aside className="panel board-open" aria-label="Open card" aria-busy={busy} ref={panel} tabIndex={-1}>
      <div className="panel-head">
        <span className="plain-note clip">
          #{number}
          {card && ` · ${card.board} · ${COLUMNS[card.column]}`}
        </span>
        <button type="button" className="plain-icon-button" aria-label="Back to the board" onClick={onClose}>
          <Icon name="close" />
        </button>
      </div>
      {card ? (
        <div className="plain-scroll">
          <h2>{card.title}</h2>
          <Holder card={card} />
          {changes && <Commands card={card} boards={boards} />}
          {card.description && <p className="board-text">{card.description}</p>}
          <section>
            <h3 className="plain-heading">Notes</h3>
            <Earlier of={card.notes} />
            <ol className="board-notes" aria-label="Notes">
              {card.notes.nodes.map((note) => (
                <li key={note.position}>
                  <span className="plain-note">
                    <b>{note.by}</b> {moment(note.at)}
                  </span>
                  <p className="board-text">{note.text}</p>
                </li>
              ))}
            </ol>
            {changes ? (
              <NoteForm number={number} draft={draft} onDraft={setDraft} />
            ) : (
              card.notes.totalCount === 0 && <p className="plain-note">None.</p>
            )}
          </section>
          <History history={card.history} />
        </div>
      ) : (
        data && (
          <p className="placeholder">
            {at === null
              ? "There is no such card now. A deleted one can be seen in the past."
              : "There was no such card at this instant."}
          </p>
        )
      )}
    </aside>
  );
}

function Commands({ card, boards }: { card: WholeCard; boards: string[] }) {
  const { run, refusal } = useCommander();
  const { number, claim } = card;
  const button = (label: string, act: () => unknown) => (
    <button type="button" className="button" onClick={act}>
      {label}
    </button>
  );
  const closed = card.column === "DONE";
  return (
    <>
      <div className="board-commands">
        {!closed && (
          <Opener label={claim ? "Renew" : "Claim"}>
            {(close) => <Leasing card={card} onClose={close} />}
          </Opener>
        )}
        {(claim || card.lapsedClaim) &&
          button("Release", () => run(ReleaseCard, { number, claim: claim?.id }))}
        {closed
          ? button("Reopen", () => run(ReopenCard, { number }))
          : button("Finish", () => run(CloseCard, { number }))}
        <Opener label="Edit">{(close) => <Editing card={card} onClose={close} />}</Opener>
        <Opener label="Move">{(close) => <Moving card={card} boards={boards} onClose={close} />}</Opener>
        <Opener label="Delete">{(close) => <Deleting card={card} onClose={close} />}</Opener>
      </div>
      <Refusal text={refusal} />
    </>
  );
}

function NoteForm(props: { number: number; draft: string; onDraft: (draft: string) => void }) {
  const { run, busy, refusal } = useCommander();
  return (
    <form
      onSubmit={async (event) => {
        event.preventDefault();
        if (!busy && (await run(NoteCard, { number: props.number, note: props.draft }))) props.onDraft("");
      }}
    >
      <textarea
        className="board-input"
        aria-label="Note"
        placeholder="For whoever comes next"
        rows={2}
        value={props.draft}
        readOnly={busy}
        onChange={(event) => props.onDraft(event.target.value)}
      />
      <Refusal text={refusal} />
      <button type="submit" className="button" disabled={!props.draft.trim()}>
        Leave a note
      </button>
    </form>
  );
}
