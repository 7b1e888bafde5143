import { graphql, type ResultOf } from "../api/graphql";

const StandingFields = graphql(`
  fragment Standing on Trust {
    agent action tier heldTier ceiling shift score good bad failuresInARow
    next { tier mark approvalsNeeded proposed }
  }
`);

export const PairsQuery = graphql("query Pairs($at: DateTime) { mind(at: $at) { trusts { ...Standing } } }", [
  StandingFields,
]);

export const PairQuery = graphql(
  `query Pair($at: DateTime, $agent: String!, $action: String!, $first: Int!, $after: String) {
    mind(at: $at) {
      trust(agent: $agent, action: $action) {
        ...Standing
        curve(first: $first, after: $after) { at score }
        history(first: $first, after: $after) {
          pageInfo { hasNextPage endCursor }
          nodes { position at by word replaced shift previousTier declined reason tier score action { id } }
        }
      }
    }
  }`,
  [StandingFields],
);

export type Standing = ResultOf<typeof StandingFields>;
export type Pair = ResultOf<typeof PairQuery>["mind"]["trust"];
export type Change = Pair["history"]["nodes"][number];
export type Tier = Standing["tier"];
