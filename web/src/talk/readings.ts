import { graphql, type ResultOf } from "../api/graphql";

/** As in `TalkTurns`, whose text must be a constant to be typed. */
export const TURNS_A_PAGE = 12;

const ReplyFields = graphql(`fragment TalkReply on Reply {
  parts { text about invented } notices ending model tools { name status summary actionId }
}`);

const TurnsFields = graphql(
  `fragment TalkTurns on Thread {
    turns(first: 12, before: $before) {
      id position at actor text answered
      reply { ...TalkReply }
      tracks { track number outcome reason durationMs result { lines } }
    }
  }`,
  [ReplyFields],
);

export const LiveThread = graphql(
  `subscription TalkThread($thread: ID, $about: [String!], $before: BigInt) {
    mind { thread(id: $thread, about: $about) { id about ...TalkTurns } }
  }`,
  [TurnsFields],
);

export const EarlierTurns = graphql(
  `query TalkEarlier($thread: ID!, $before: BigInt) { mind { thread(id: $thread) { ...TalkTurns } } }`,
  [TurnsFields],
);

export const Drafts = graphql(`subscription TalkDrafts($thread: ID!) {
  replies(thread: $thread) { turn text done tools { name status summary actionId } }
}`);

export const Say = graphql(
  `mutation TalkSay($input: SayInput!) {
    say(input: $input) { turn position errors { message } reply { ...TalkReply } }
  }`,
  [ReplyFields],
);

export const LivePersona = graphql("subscription TalkPersona { mind { persona { name manner soul } } }");

export type Thread = ResultOf<typeof LiveThread>["mind"]["thread"];
export type Turn = Thread["turns"][number];
export type Reply = ResultOf<typeof ReplyFields>;
export type Call = Reply["tools"][number];
export type Draft = ResultOf<typeof Drafts>["replies"];
export type Persona = ResultOf<typeof LivePersona>["mind"]["persona"];
