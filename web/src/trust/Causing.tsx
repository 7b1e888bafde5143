import { graphql } from "../api/graphql";
import { useCalm } from "../plain/Calm";
import { Unanswered } from "../plain/Empty";
import { Facts } from "../plain/Facts";
import { Readable } from "../readable/Readable";
import { formatMoment, fromIso } from "../time/instant";

const ActionQuery = graphql(`
  query CausingAction($at: DateTime, $id: ID!) {
    mind(at: $at) {
      action(id: $id) {
        action tier firstVerdict requestedAt reason edited arguments requestedArguments
        reasons { message }
        decision { favourable at by reason }
        outcome { favourable at by reason }
        review { favourable at by reason }
      }
    }
  }
`);

const OverrideQuery = graphql(`
  query CausingOverride($at: DateTime, $id: ID!) {
    mind(at: $at) { override(id: $id) { kind target note sentAt sentBy acknowledgedAt result } }
  }
`);

const when = (at: string) => formatMoment(fromIso(at));

type Turn = { favourable: boolean; at: string; by: string; reason: string | null } | null;

function tell(turn: Turn, yes: string, no: string): string | null {
  if (!turn) return null;
  return `${turn.favourable ? yes : no} ${turn.by}, ${when(turn.at)}${turn.reason ? `: “${turn.reason}”` : ""}`;
}

export function CausingAction({ id }: { id: string }) {
  const asked = useCalm(ActionQuery, { id });
  const action = asked.data?.action;
  if (!action) return <Unanswered asked={asked} what="action" />;
  const shown = (value: unknown) => value !== null && <Readable text={JSON.stringify(value)} />;
  const facts = {
    Asked: `${action.action} at ${action.tier}, ${when(action.requestedAt)}`,
    Why: action.reason,
    Verdict: `${action.firstVerdict.toLowerCase()}: ${action.reasons.map(({ message }) => message).join(" ")}`,
    Decision: tell(action.decision, "Approved by", "Rejected by"),
    Outcome: tell(action.outcome, "Succeeded, says", "Failed, says"),
    Review: tell(action.review, "Endorsed by", "Faulted by"),
    Arguments: shown(action.requestedArguments),
    "Edited to": action.edited && shown(action.arguments),
  };
  return <Facts className="trust-story" facts={facts} />;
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
