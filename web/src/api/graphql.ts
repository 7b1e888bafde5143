import { initGraphQLTada } from "gql.tada";
import type { introspection } from "./schema";

/** Parses an operation, and types it from `graphql/schema.graphql`. */
export const graphql = initGraphQLTada<{
  introspection: introspection;
  disableMasking: true;
  scalars: {
    BigInt: number;
    Date: string;
    DateTime: string;
    Decimal: string;
    ID: string;
    JSON: unknown;
    Time: string;
  };
}>();

export type { ResultOf, VariablesOf } from "gql.tada";
