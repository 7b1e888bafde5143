import { graphql } from "../api/graphql";
import { spelledOut } from "../inbox/exact";
import { openInInbox } from "../inbox/links";
import { formatMoment, fromIso } from "../time/instant";
import { Glyph } from "./Glyph";
import { Row } from "./Row";
import { useSurvey } from "./survey";

const RequestsQuery = graphql(`query CardRequests($at: DateTime, $agent: String!) {
  mind(at: $at) {
    actions(agent: $agent, verdicts: [PENDING], last: 5) { nodes { id action tier reason requestedAt } }
  }
}`);

/** An organism's oldest pending actions, each of which leads to its decision. `steered`: it takes overrides too. */
export function Requests({ agent, steered }: { agent: string; steered: boolean }) {
  const pending = useSurvey(RequestsQuery, { agent }).data?.actions.nodes ?? [];
  if (pending.length === 0) return null;
  return (
    <>
      <ol className="cards-list" aria-label="Pending actions">
        {pending.toReversed().map(({ id, action, tier, reason, requestedAt }) => (
          <Row
            key={id}
            glyph={<Glyph of="DECISION" tone="waiting" />}
            title={spelledOut(action)}
            note={reason && spelledOut(reason)}
            facts={[tier, formatMoment(fromIso(requestedAt)), "Open in the Inbox"]}
            onClick={() => openInInbox(id)}
          />
        ))}
      </ol>
      {steered && (
        <p className="cards-quiet">An action is decided in the Inbox, not by the overrides below.</p>
      )}
    </>
  );
}
