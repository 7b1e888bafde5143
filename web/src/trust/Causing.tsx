import { useMind } from "../api/answers";
import { graphql } from "../api/graphql";
import { Account } from "../inbox/Account";
import { spelledOut } from "../inbox/exact";
import { openInInbox } from "../inbox/links";
import { actionReading } from "../inbox/readings";
import { useCalm, useMoment } from "../plain/Calm";
import { Unanswered } from "../plain/Empty";
import { Facts } from "../plain/Facts";
import { formatMoment, fromIso } from "../time/instant";

const OverrideQuery = graphql(`
  query CausingOverride($at: DateTime, $id: ID!) {
    mind(at: $at) { override(id: $id) { kind target note sentAt sentBy acknowledgedAt result } }
  }
`);

const when = (at: string) => formatMoment(fromIso(at));

export function CausingAction({ id }: { id: string }) {
  const { data, busy } = useMind(actionReading, { id }, useMoment().at);
  const action = data?.action;
  if (!action) return <Unanswered asked={{ data, busy }} what="action" />;
  return (
    <>
      <p>
        <code>{spelledOut(action.action)}</code> at {action.tier}, asked {when(action.requestedAt)}.{" "}
        <button type="button" className="plain-link" onClick={() => openInInbox(id, "all")}>
          Open in the Inbox
        </button>
      </p>
      <Account action={action} />
    </>
  );
}

export function CausingOverride({ id }: { id: string }) {
  const asked = useCalm(OverrideQuery, { id });
  const override = asked.data?.override;
  if (!override) return <Unanswered asked={asked} what="override" />;
  const facts = {
    Override: `${override.kind.toLowerCase()} ${override.target ?? ""}`,
    Sent: `By ${override.sentBy}, ${when(override.sentAt)}`,
    Note: override.note,
    Heard: override.acknowledgedAt ? when(override.acknowledgedAt) : "No",
    Result: override.result,
  };
  return <Facts className="trust-story" facts={facts} />;
}
