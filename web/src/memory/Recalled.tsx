import { graphql } from "../api/graphql";
import { Unanswered } from "../plain/Empty";
import { useMemory } from "./asking";
import { EntityLink, NamedFields } from "./Dot";
import type { Kind } from "./kinds";
import { Message, MessageFields } from "./Message";

const MOST_LINKS = 4;

const RecallQuery = graphql(
  `query MemoryRecall($at: DateTime, $scope: String!, $query: String!, $kind: EntityKind) {
    mind(at: $at) {
      recall(scope: $scope, query: $query, kind: $kind, first: 10) {
        score reason excerpt
        episode { ...MemoryMessage entities { ...MemoryNamed } }
      }
    }
  }`,
  [MessageFields, NamedFields],
);

/** What an agent that asked this would be given. */
export function Recalled({ query, kind }: { query: string; kind: Kind | undefined }) {
  const asked = useMemory(RecallQuery, { query, kind });
  const found = asked.data?.recall;
  return (
    <section className="memory-list" aria-label="Recalled" aria-busy={asked.busy}>
      <h2 className="plain-heading">Recalled</h2>
      <Unanswered asked={asked} what="messages" />
      {found?.length === 0 && <p className="placeholder">No message comes to mind.</p>}
      <ol>
        {found?.map(({ score, reason, excerpt, episode }) => (
          <Message key={episode.position} episode={episode} excerpt={excerpt}>
            <p className="memory-why">
              <b title="Score">{score.toFixed(2)}</b> {reason}
            </p>
            {episode.entities.length > 0 && (
              <div className="memory-chips">
                {episode.entities.slice(0, MOST_LINKS).map((entity) => (
                  <EntityLink key={entity.id} entity={entity} />
                ))}
              </div>
            )}
          </Message>
        ))}
      </ol>
    </section>
  );
}
