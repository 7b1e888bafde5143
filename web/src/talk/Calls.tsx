import { useAnswer } from "../api/answers";
import { Arguments } from "../inbox/ExactText";
import { actionReading, DecideAction } from "../inbox/readings";
import { useSender } from "../inbox/sending";
import { isDecidable, standingOf } from "../inbox/words";
import { keyOf } from "../shell/selected";
import { Lead } from "./Lead";
import type { Call } from "./readings";

const STATUSES: Record<Call["status"], string> = {
  RUNNING: "running",
  DONE: "done",
  WAITING: "held at the trust gate",
  FAILED: "failed",
  NOT_RUN: "did not run",
};

export function Calls({ calls, decides }: { calls: readonly Call[]; decides: boolean }) {
  if (calls.length === 0) return null;
  return (
    <ol className="talk-calls" aria-label="Tool calls">
      {calls.map(({ name, status, summary, actionId }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a call has no identity but its place
        <li key={index} data-status={status}>
          <p>
            <code>{name}</code> <b>{STATUSES[status]}</b> {summary}{" "}
            {actionId && status !== "WAITING" && <InInbox id={actionId} />}
          </p>
          {actionId && status === "WAITING" && <Gate id={actionId} decides={decides} />}
        </li>
      ))}
    </ol>
  );
}

/** What has become of a call since the reply. Nobody approves what they have not been shown. */
function Gate({ id, decides }: { id: string; decides: boolean }) {
  const action = useAnswer(actionReading.live, { id }).data?.mind.action;
  const { send, busy, refusal } = useSender();
  if (!action) return null;
  const { word, tone } = standingOf(action);
  const decide = (approve: boolean) => (event: { currentTarget: HTMLElement }) => {
    // The button is about to go, and the keyboard would fall to the page.
    event.currentTarget.closest<HTMLElement>(".talk-scroll")?.focus({ preventScroll: true });
    void send(DecideAction, { id, approve }, "Decided");
  };
  return (
    <div className="talk-gate">
      {isDecidable(action) && <Arguments label="Arguments" json={action.argumentsText} />}
      <div>
        <b data-tone={tone}>Now: {word}</b>
        {decides && isDecidable(action) && (
          <>
            <button type="button" className="button primary" disabled={busy} onClick={decide(true)}>
              Approve
            </button>
            <button type="button" className="button" disabled={busy} onClick={decide(false)}>
              Reject
            </button>
          </>
        )}
        <InInbox id={id} />
      </div>
      {action.outcome?.reason && <p>{action.outcome.reason}</p>}
      {refusal && (
        <p role="alert" className="talk-refusal">
          {refusal}
        </p>
      )}
    </div>
  );
}

function InInbox({ id }: { id: string }) {
  const filters = { "inbox.list": "all", "inbox.open": id };
  return (
    <Lead to={keyOf({ kind: "action", id })} also={{ view: "inbox", at: null, selection: [], filters }}>
      Open in the Inbox
    </Lead>
  );
}
