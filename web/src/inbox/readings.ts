import { graphql, type ResultOf } from "../api/graphql";

/** As in `InboxList`, whose text must be a constant to be typed. */
export const PAGE = 50;

export const StoryFields = graphql(`fragment ActionStory on Action {
  id agent action verdict firstVerdict tier told edited withdrawn reason requestedAt expiresAt
  decision { favourable at by reason }
  outcome { favourable at by reason }
  review { favourable at by reason }
}`);

const ListFields = graphql(
  `fragment InboxList on Mind {
    actions(verdicts: $verdicts, unreviewed: $unreviewed, answered: $answered, first: 50, after: $after) {
      totalCount
      pageInfo { hasNextPage endCursor }
      nodes { ...ActionStory argumentsReadable preview: argumentsText(length: 200) }
    }
  }`,
  [StoryFields],
);

export const listReading = {
  live: graphql(
    `subscription InboxList($verdicts: [Verdict!], $unreviewed: Boolean! = false, $answered: Boolean! = false, $after: String) {
      mind { ...InboxList }
    }`,
    [ListFields],
  ),
  past: graphql(
    `query InboxListAt($at: DateTime!, $verdicts: [Verdict!], $unreviewed: Boolean! = false, $answered: Boolean! = false, $after: String) {
      mind(at: $at) { ...InboxList }
    }`,
    [ListFields],
  ),
};

const WholeFields = graphql(
  `fragment WholeAction on Action {
    ...ActionStory costUsd runId traceId tool argumentsReadable argumentsText
    requestedText: argumentsText(requested: true)
    reasons { effect rule message }
  }`,
  [StoryFields],
);

export const actionReading = {
  live: graphql(`subscription OneAction($id: ID!) { mind { action(id: $id) { ...WholeAction } } }`, [
    WholeFields,
  ]),
  past: graphql(
    `query OneActionAt($at: DateTime!, $id: ID!) { mind(at: $at) { action(id: $id) { ...WholeAction } } }`,
    [WholeFields],
  ),
};

const CountFields = graphql(`fragment InboxCounts on Mind {
  waiting: actions(verdicts: [PENDING], first: 1) { totalCount }
  review: actions(unreviewed: true, first: 1) { totalCount }
}`);

export const countReading = {
  live: graphql(`subscription InboxCounts { mind { ...InboxCounts } }`, [CountFields]),
  past: graphql(`query InboxCountsAt($at: DateTime!) { mind(at: $at) { ...InboxCounts } }`, [CountFields]),
};

export const PairsQuery = graphql(`query InboxPairs($at: DateTime) {
  mind(at: $at) { trusts { agent action tier score good bad next { tier mark proposed } } }
}`);

export const EvidenceQuery = graphql(
  `query InboxEvidence($at: DateTime, $agent: String!, $action: String!) {
    mind(at: $at) {
      trust(agent: $agent, action: $action) {
        history(first: 12) { nodes { position at word score action { id argumentsReadable preview: argumentsText(length: 200) } } }
      }
    }
  }`,
);

export const DecideAction = graphql(
  `mutation DecideAction($input: DecideActionInput!) {
    receipt: decideAction(input: $input) { errors { message } }
  }`,
);

export const ReviewActions = graphql(`mutation ReviewActions($input: ReviewActionsInput!) {
  receipt: reviewActions(input: $input) { errors { message } }
}`);

export const DecidePromotion = graphql(`mutation DecidePromotion($input: DecidePromotionInput!) {
  receipt: decidePromotion(input: $input) { errors { message } }
}`);

export type Story = ResultOf<typeof StoryFields>;
export type Listed = ResultOf<typeof ListFields>["actions"]["nodes"][number];
export type Whole = ResultOf<typeof WholeFields>;
export type Pair = ResultOf<typeof PairsQuery>["mind"]["trusts"][number];
