import { graphql, type ResultOf } from "../api/graphql";
import { NamedFields } from "./Dot";

export const EntityQuery = graphql(
  `query MemoryEntity($at: DateTime, $scope: String!, $id: ID!) {
    mind(at: $at) {
      entity(scope: $scope, id: $id) {
        ...MemoryNamed
        pinned aliases mentionCount firstSeenAt lastSeenAt on
        salience archived evergreen lastUsedAt
        confidence { score certainty directness corroboration source identity }
        related(first: 12) { entity { ...MemoryNamed } }
        community { id name size members(first: 8) { nodes { ...MemoryNamed } } }
        merges { part name reason }
        history { at kind text correction }
      }
    }
  }`,
  [NamedFields],
);

export type Entity = NonNullable<ResultOf<typeof EntityQuery>["mind"]["entity"]>;
