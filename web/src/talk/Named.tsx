import type { TadaDocumentNode } from "gql.tada";
import { useAnswer } from "../api/answers";
import { graphql } from "../api/graphql";
import { formatDuration, formatMoment, MILLISECOND } from "../time/instant";
import { partsOf } from "./subject";

type Found = { name?: string | null; it?: Found | null };
type Query = TadaDocumentNode<{ mind: Found }, never>;

const QUERIES: Record<string, Query> = {
  organism: graphql("query TalkOrganism($a: ID!) { mind { it: organism(id: $a) { name: label } } }"),
  portal: graphql("query TalkPortal($a: ID!) { mind { it: portal(id: $a) { name } } }"),
  action: graphql("query TalkAction($a: ID!) { mind { it: action(id: $a) { name: action } } }"),
  trace: graphql("query TalkTrace($a: ID!) { mind { it: trace(id: $a) { name } } }"),
  run: graphql("query TalkRun($a: ID!) { mind { it: run(id: $a) { name: title } } }"),
  span: graphql(
    "query TalkSpan($a: ID!, $b: ID!) { mind { it: trace(id: $a) { it: span(id: $b) { name } } } }",
  ),
  entity: graphql("query TalkEntity($a: String, $b: ID) { mind { it: entity(scope: $a, id: $b) { name } } }"),
};

/** A key in words: its kind, and the name of the thing. */
export function Named({ about }: { about: string }) {
  const [kind = "", a = "", b = ""] = partsOf(about);
  const query = QUERIES[kind];
  return (
    <>
      <span className="talk-kind">{kind}</span>{" "}
      {query ? <Name query={query} a={a} b={b} /> : spelled(kind, a, b)}
    </>
  );
}

function spelled(kind: string, a: string, b: string): string {
  if (kind === "current") return `${a} → ${b}`;
  if (kind !== "period") return a;
  const [from, to] = [Number(a), Number(b)];
  return `${formatDuration(to - from)} from ${formatMoment(from * MILLISECOND)}`;
}

function Name({ query, a, b }: { query: Query; a: string; b: string }) {
  const { data, busy } = useAnswer(query, { a, b } as never);
  const found = data?.mind.it;
  return busy ? "…" : (found?.name ?? found?.it?.name ?? (b || a));
}
