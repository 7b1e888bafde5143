import { graphql, type ResultOf } from "../api/graphql";

export const RESULTS_PAGE = 10;

export const PolicyQuery = graphql(`
  query PolicyPage($at: DateTime) {
    mind(at: $at) {
      setpoints {
        id policy description sensor unit scope windowSeconds comparison target status value
        evidence evidenceNoun minEvidence drift change trend
        series { at value evidence status }
      }
      policies {
        name text description appliedAt appliedBy gateSequence
        gates { id effect description conditions }
        classes { action line conditions }
        tiers { line agent action start ceiling retryBudget expiresInSeconds }
        budgets {
          id description limitUsd per agent action effect
          spending { runId until spentUsd unpricedCalls exhausted }
        }
      }
    }
  }
`);

export const ResultsQuery = graphql(`
  query CheckResults($at: DateTime, $first: Int!, $after: String) {
    mind(at: $at) {
      results(first: $first, after: $after) {
        totalCount
        pageInfo { hasNextPage endCursor }
        nodes { position at name passed passes failures skips value attempt commit project agent detail }
      }
    }
  }
`);

type Mind = ResultOf<typeof PolicyQuery>["mind"];
export type Setpoint = Mind["setpoints"][number];
export type Point = Setpoint["series"][number];
export type Policy = Mind["policies"][number];
export type Budget = Policy["budgets"][number];
export type Result = ResultOf<typeof ResultsQuery>["mind"]["results"]["nodes"][number];
