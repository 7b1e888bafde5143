import { useState } from "react";
import { formatCount } from "../usage/figures";
import { Refusal } from "./Answers";
import { ReviewActions } from "./readings";
import { useSender } from "./sending";

interface Props {
  listed: string[];
  ticked: string[];
  onTick: (ids: string[]) => void;
}

/** Ticks are ids, so what arrives after "All" was ticked is not judged unseen. */
export function Bulk({ listed, ticked, onTick }: Props) {
  const { send, busy, refusal } = useSender();
  const [note, setNote] = useState("");
  const review = async (endorse: boolean) => {
    const news = `${endorse ? "Endorsed" : "Faulted"} ${formatCount(ticked.length, "action")}`;
    if (!(await send(ReviewActions, { ids: ticked, endorse, note: note || null }, news))) return;
    onTick([]);
    setNote("");
  };
  const [all, disabled] = [ticked.length === listed.length, busy || ticked.length === 0];
  return (
    <div className="inbox-bulk">
      <label>
        <input type="checkbox" checked={all} onChange={() => onTick(all ? [] : listed)} /> All
      </label>
      <input
        aria-label="Note"
        placeholder="Note"
        value={note}
        onChange={(event) => setNote(event.target.value)}
      />
      <button type="button" className="button" disabled={disabled} onClick={() => review(true)}>
        Endorse {ticked.length}
      </button>
      <button type="button" className="button" disabled={disabled} onClick={() => review(false)}>
        Fault {ticked.length}
      </button>
      <Refusal text={refusal} />
    </div>
  );
}
