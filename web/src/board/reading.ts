import { useAnswer } from "../api/answers";
import { graphql, type ResultOf } from "../api/graphql";
import { type Instant, toIso } from "../time/instant";

export const Holding = graphql(`fragment Holding on Card {
  claim { id holder until }
  lapsedClaim { holder until }
}`);

const Columns = graphql(
  `fragment Columns on Board {
    name
    columns { column cards(first: $first) { totalCount nodes { number title noteCount changedAt ...Holding } } }
  }`,
  [Holding],
);

// Not through `mind`, which would send all cards again for every span.
const LiveBoard = graphql(
  "subscription LiveBoard($name: String, $first: Int) { board(name: $name) { ...Columns } }",
  [Columns],
);
const PastBoard = graphql(
  `query PastBoard($at: DateTime, $name: String, $first: Int) {
    mind(at: $at) { board(name: $name) { ...Columns } }
  }`,
  [Columns],
);

export type Board = ResultOf<typeof Columns>;
export type Column = Board["columns"][number]["column"];
export type Card = Board["columns"][number]["cards"]["nodes"][number];

export const COLUMNS: Record<Column, string> = {
  BACKLOG: "Backlog",
  TODO: "To do",
  DOING: "Doing",
  REVIEW: "Review",
  DONE: "Done",
};

export function useBoard(name: string, first: number, at: Instant | null) {
  type Either = ResultOf<typeof LiveBoard> | ResultOf<typeof PastBoard>;
  const variables = at === null ? { name, first } : { name, first, at: toIso(at) };
  const answer = useAnswer((at === null ? LiveBoard : PastBoard) as typeof LiveBoard, variables);
  const data = answer.data as Either | undefined;
  return { ...answer, data: data && ("mind" in data ? data.mind.board : data.board) };
}

const Listed = graphql("fragment ListedBoards on Mind { boards(withProjects: true) { name openCards } }");

export const BOARDS = {
  live: graphql("subscription LiveBoards { mind { ...ListedBoards } }", [Listed]),
  past: graphql("query PastBoards($at: DateTime) { mind(at: $at) { ...ListedBoards } }", [Listed]),
};

const Opened = graphql(
  `fragment OpenedCard on Mind {
    card(number: $number) {
      number title description board column ...Holding
      notes(last: 200) { totalCount nodes { position at by text } }
      history(last: 200) { totalCount nodes { position kind at by board column text claim { until } } }
    }
  }`,
  [Holding],
);

export const CARD = {
  live: graphql("subscription LiveCard($number: Int!) { mind { ...OpenedCard } }", [Opened]),
  past: graphql("query PastCard($at: DateTime, $number: Int!) { mind(at: $at) { ...OpenedCard } }", [Opened]),
};

export type WholeCard = NonNullable<ResultOf<typeof Opened>["card"]>;
