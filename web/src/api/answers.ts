import { print } from "@0no-co/graphql.web";
import type { TadaDocumentNode } from "gql.tada";
import { createContext, useContext, useEffect, useMemo, useState } from "react";
import { type Instant, toIso } from "../time/instant";
import type { Connection } from "./connection";
import { Feed, type Outcome, type Problem, type Request } from "./feed";

const NOTICE_MS = 6000;

export const ConnectionContext = createContext<Connection | null>(null);

export function useConnection(): Connection {
  const connection = useContext(ConnectionContext);
  if (!connection) throw new Error("Only components inside <SignedIn> can reach the server.");
  return connection;
}

export interface Answer<Data> {
  /** While `busy`, this is still the answer to the request before, so that nothing flickers. */
  data: Data | undefined;
  problems: Problem[];
  busy: boolean;
}

/** One selection on `Mind` in its two forms: followed in the present, asked for in the past. */
export interface Reading<Data, Variables> {
  live: TadaDocumentNode<{ mind: Data }, Variables>;
  past: TadaDocumentNode<{ mind: NoInfer<Data> }, never>;
}

/** Follows a subscription, or runs a query: again whenever the variables or `revision` change. */
export function useAnswer<Data, Variables>(
  document: TadaDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
  revision?: string,
): Answer<Data> {
  const connection = useConnection();
  const [latest, setLatest] = useState<Outcome & { request?: Request }>({ problems: [] });
  const feed = useMemo(
    () => new Feed(connection, (outcome, request) => setLatest({ ...outcome, request })),
    [connection],
  );
  const identity = JSON.stringify({ variables, revision });
  const request = useMemo(() => requestFor(document, JSON.parse(identity).variables), [document, identity]);

  useEffect(() => feed.show(request), [feed, request]);
  useEffect(() => () => feed.stop(), [feed]);
  useEffect(() => {
    connection.report(feed, latest.problems);
    return () => connection.report(feed, []);
  }, [connection, feed, latest.problems]);

  return {
    data: latest.data as Data | undefined,
    problems: latest.problems,
    busy: latest.request !== request,
  };
}

/** The mind at an instant, or live when `at` is null. */
export function useMind<Data, Variables>(
  reading: Reading<Data, Variables>,
  variables: NoInfer<Variables>,
  at: Instant | null,
): Answer<Data> {
  const document = at === null ? reading.live : (reading.past as Reading<Data, Variables>["live"]);
  const answer = useAnswer(document, at === null ? variables : { ...variables, at: toIso(at) });
  return { ...answer, data: answer.data?.mind };
}

/** Runs a query once, for an action rather than for display. */
export async function ask<Data, Variables>(
  connection: Connection,
  document: TadaDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
): Promise<Data | undefined> {
  const { data, problems } = await connection.query(requestFor(document, variables));
  // Nothing will ask again, so its problems cannot wait for a better answer to clear them.
  connection.report(problems, problems);
  setTimeout(() => connection.report(problems, []), NOTICE_MS);
  return (data ?? undefined) as Data | undefined;
}

export function requestFor<Data, Variables>(
  document: TadaDocumentNode<Data, Variables>,
  variables: unknown,
): Request {
  const live = document.definitions.some((part) => "operation" in part && part.operation === "subscription");
  return { query: print(document), variables: variables as Request["variables"], live };
}
