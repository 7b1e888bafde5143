import { useState } from "react";
import { type Answer, Answers, Refusal } from "./Answers";
import { faultOf, forEditing } from "./exact";
import { DecideAction, ReviewActions, type Whole } from "./readings";
import { useSender } from "./sending";
import { isDecidable, isReviewable, nameOf, whyTooLate } from "./words";

export function Deciding({ action, onDone }: { action: Whole; onDone: () => void }) {
  const { send, busy, refusal, refuse } = useSender();
  const [awaited, setAwaited] = useState(isDecidable(action));
  const { id } = action;

  const decide = async (approve: boolean, reason: string, edit?: string) => {
    const input = { id, approve, reason: reason || null };
    const verbatim = edit && `${JSON.stringify(input).slice(0, -1)},"arguments":${edit}}`;
    const news = `${approve ? "Approved" : "Rejected"} ${nameOf(action)}${edit ? ", as edited" : ""}`;
    const done = await send(DecideAction, input, news, verbatim);
    if (done) setAwaited(false);
    if (done) onDone();
    return done;
  };
  const edit = async (text: string) => {
    const fault = faultOf(text);
    if (fault) refuse(fault);
    return !fault && decide(true, "", text);
  };
  const review = async (endorse: boolean, note: string) => {
    const news = `${endorse ? "Endorsed" : "Faulted"} ${nameOf(action)}`;
    const done = await send(ReviewActions, { ids: [id], endorse, note: note || null }, news);
    if (done) onDone();
    return done;
  };

  const decisions: Answer[] = [
    { key: "y", label: "Approve", primary: true, give: () => decide(true, "") },
    {
      key: "e",
      label: "Edit",
      field: {
        label: "The arguments, as they should be",
        verb: "Approve these",
        json: action.argumentsText === "null" ? "{}" : forEditing(action.argumentsText),
      },
      give: edit,
    },
    {
      key: "n",
      label: "Reject",
      field: { label: "Why? The agent is told.", verb: "Reject" },
      give: (reason) => decide(false, reason),
    },
  ];
  const reviews: Answer[] = [
    { key: "g", label: "Endorse", primary: !isDecidable(action), give: () => review(true, "") },
    {
      key: "f",
      label: "Fault",
      field: { label: "What was wrong with it?", verb: "Fault" },
      give: (note) => review(false, note),
    },
  ];
  const answers = [...(isDecidable(action) ? decisions : []), ...(isReviewable(action) ? reviews : [])];
  const lost = awaited && !busy && !isDecidable(action);
  if (answers.length === 0 && !lost) return null;
  return (
    <Answers answers={answers} busy={busy}>
      <Refusal text={lost ? `Too late. ${whyTooLate(action)}` : refusal} />
    </Answers>
  );
}
