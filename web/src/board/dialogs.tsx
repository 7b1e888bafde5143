import { useId, useState } from "react";
import { Dialog, Field } from "../memory/Dialog";
import { AddCard, ClaimCard, DeleteCard, EditCard, MoveCard, RenewCard } from "./commands";
import { COLUMNS, type Column, type WholeCard } from "./reading";

const LEASES = { 1800: "30 minutes", 14400: "4 hours", 86400: "A day", 604800: "A week" };

interface OfCard {
  card: WholeCard;
  onClose: () => void;
}

interface Value<T extends string> {
  value: T;
  onChange: (value: T) => void;
}

function Description({ value, onChange }: Value<string>) {
  return (
    <label className="memory-field">
      Description
      <textarea
        className="board-input"
        rows={6}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </label>
  );
}

function Select<T extends string>({
  label,
  options,
  value,
  onChange,
}: Value<T> & { label: string; options: Record<T, string> }) {
  return (
    <label className="memory-field">
      {label}
      <select className="board-input" value={value} onChange={(event) => onChange(event.target.value as T)}>
        {Object.entries<string>(options).map(([key, name]) => (
          <option key={key} value={key}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Where a card goes, with the fields that choose it. */
function usePlace(boards: string[], start: { board: string; column: Column }) {
  const [board, setBoard] = useState(start.board);
  const [column, setColumn] = useState(start.column);
  const list = useId();
  const fields = (
    <div className="memory-two-columns">
      <label className="memory-field">
        Board, old or new
        <input
          list={list}
          value={board}
          autoComplete="off"
          onChange={(event) => setBoard(event.target.value)}
        />
        <datalist id={list}>
          {boards.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </label>
      <Select label="Column" options={COLUMNS} value={column} onChange={setColumn} />
    </div>
  );
  return [{ board, column }, fields] as const;
}

export function Adding(props: {
  board: string;
  boards: string[];
  onAdded: (board: string) => void;
  onClose: () => void;
}) {
  const [title, setTitle] = useState("");
  const [description, setDescription] = useState("");
  const [place, fields] = usePlace(props.boards, { board: props.board, column: "TODO" });
  return (
    <Dialog
      title="Add a card"
      verb="Add"
      ready={title.trim() !== ""}
      onClose={props.onClose}
      onSubmit={async (run) => {
        const receipt = await run(AddCard, { title, description, ...place });
        if (receipt) props.onAdded(receipt.card?.board ?? place.board);
        return receipt;
      }}
    >
      <Field label="Title" value={title} onChange={setTitle} />
      <Description value={description} onChange={setDescription} />
      {fields}
    </Dialog>
  );
}

export function Editing({ card, onClose }: OfCard) {
  // Only what was changed here is sent, so another's edit of the rest survives.
  const [changed, change] = useState<{ title?: string; description?: string }>({});
  return (
    <Dialog
      title={`Edit #${card.number}`}
      verb="Save"
      ready={Object.keys(changed).length > 0}
      onClose={onClose}
      onSubmit={(run) => run(EditCard, { number: card.number, ...changed })}
    >
      <Field
        label="Title"
        value={changed.title ?? card.title}
        onChange={(title) => change({ ...changed, title })}
      />
      <Description
        value={changed.description ?? card.description}
        onChange={(description) => change({ ...changed, description })}
      />
    </Dialog>
  );
}

export function Moving({ card, boards, onClose }: OfCard & { boards: string[] }) {
  const [place, fields] = usePlace(boards, card);
  return (
    <Dialog
      title={`Move #${card.number}`}
      verb="Move"
      onClose={onClose}
      onSubmit={(run) => run(MoveCard, { number: card.number, ...place })}
    >
      {fields}
    </Dialog>
  );
}

export function Leasing({ card: { number, claim }, onClose }: OfCard) {
  const [lease, setLease] = useState("14400");
  // As it was on opening: if another claims the card meanwhile, this must not renew that claim.
  const [held] = useState(claim?.id);
  const input = { number, leaseSeconds: Number(lease) };
  const verb = held ? "Renew" : "Claim";
  return (
    <Dialog
      title={`${verb} #${number}`}
      verb={verb}
      onClose={onClose}
      onSubmit={(run) => (held ? run(RenewCard, { ...input, claim: held }) : run(ClaimCard, input))}
    >
      <Select<string> label="From now, for" options={LEASES} value={lease} onChange={setLease} />
    </Dialog>
  );
}

export function Deleting({ card: { number }, onClose }: OfCard) {
  return (
    <Dialog
      title={`Delete #${number}?`}
      verb="Delete"
      final
      onClose={onClose}
      onSubmit={(run) => run(DeleteCard, { number })}
    >
      <p>It leaves the board for good. You can still see it in the past.</p>
    </Dialog>
  );
}
