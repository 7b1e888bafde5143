import { graphql, type ResultOf, type VariablesOf } from "../api/graphql";

export const LibraryQuery = graphql(`query PatternLibrary($at: DateTime) {
  mind(at: $at) { patterns { id name description origin on flagged record { uses awaiting } } }
}`);

export const PatternQuery = graphql(`query OpenPattern($at: DateTime, $id: ID!) {
  mind(at: $at) {
    pattern(id: $id) {
      id name description origin on examples markers sequence vulnerabilities risk safeguards
      do { text stance }
      dont { text stance }
      variations { manner text }
      record { uses confirmed rejected reliability temperature }
    }
  }
}`);

export const UsesQuery = graphql(`
  query PatternUses($at: DateTime, $pattern: ID, $awaiting: Boolean!, $first: Int!, $after: ID) {
    mind(at: $at) {
      patternUses(pattern: $pattern, awaiting: $awaiting, first: $first, after: $after) {
        id at turn text informed confirmed
        match { name confidence vulnerabilities risk factors { strength reliability fit history } }
      }
    }
  }
`);

export const SavePattern = graphql(`mutation SavePattern($input: SavePatternInput!) {
  receipt: savePattern(input: $input) { errors { message } }
}`);

export const RemovePattern = graphql(`mutation RemovePattern($input: RemovePatternInput!) {
  receipt: removePattern(input: $input) { errors { message } }
}`);

export const SwitchPattern = graphql(`mutation SwitchPattern($input: SwitchPatternInput!) {
  receipt: switchPattern(input: $input) { errors { message } }
}`);

export const ReviewUse = graphql(`mutation ReviewPatternUse($input: ReviewPatternUseInput!) {
  receipt: reviewPatternUse(input: $input) { errors { message } }
}`);

export type Listed = ResultOf<typeof LibraryQuery>["mind"]["patterns"][number];
export type Pattern = NonNullable<ResultOf<typeof PatternQuery>["mind"]["pattern"]>;
export type Rule = Pattern["do"][number];
export type Use = ResultOf<typeof UsesQuery>["mind"]["patternUses"][number];
export type PatternInput = VariablesOf<typeof SavePattern>["input"];
