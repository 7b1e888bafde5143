/**
 * Prints a workspace's events as they happen. After a lost connection it goes on without gap or repeat.
 *
 *     npm ci
 *     MINDSCAPE_TOKEN=… npm start [POSITION]
 *
 * It starts after POSITION, or else now. It also reads MINDSCAPE_URL and MINDSCAPE_WORKSPACE.
 */

import { setTimeout as sleep } from "node:timers/promises";
import { initGraphQLTada, type ResultOf, type TadaDocumentNode } from "gql.tada";
import { print } from "graphql";
import { CloseCode, createClient } from "graphql-ws";
import WebSocket from "ws";
import type { introspection } from "./schema.js";

// `npm run build` generates these types from graphql/schema.graphql, and checks each operation against it.
const graphql = initGraphQLTada<{
  introspection: introspection;
  scalars: { BigInt: number; DateTime: string; JSON: Record<string, unknown> };
}>();

const HEAD = graphql(`query { status { head } }`);
const EVENTS = graphql(`
  subscription ($after: BigInt) {
    events(after: $after) { position occurredAt topic payload label }
  }
`);

const { MINDSCAPE_URL, MINDSCAPE_TOKEN, MINDSCAPE_WORKSPACE } = process.env;
const url = (MINDSCAPE_URL || "http://127.0.0.1:4318").replace(/\/$/, "");
const PING_MS = 15_000;

let silence: NodeJS.Timeout | undefined;
const client = createClient({
  url: `${url.replace(/^http/, "ws")}/graphql`,
  webSocketImpl: WebSocket,
  connectionParams: { authorization: `Bearer ${MINDSCAPE_TOKEN}`, workspace: MINDSCAPE_WORKSPACE },
  // Its own retries would ask again from the first position, and so repeat events.
  retryAttempts: 0,
  keepAlive: PING_MS,
  connectionAckWaitTimeout: PING_MS,
  on: {
    // A dropped link closes nothing; only a missing pong tells.
    ping: (received) => {
      if (!received) silence = setTimeout(() => client.terminate(), PING_MS);
    },
    pong: () => clearTimeout(silence),
    closed: () => clearTimeout(silence),
  },
});

async function* ask<Result, Variables extends Record<string, unknown>>(
  operation: TadaDocumentNode<Result, Variables>,
  variables: Variables,
): AsyncGenerator<Result> {
  for await (const { data, errors } of client.iterate<Result>({ query: print(operation), variables })) {
    if (errors) throw errors;
    if (data) yield data;
  }
}

function line({ position, occurredAt, topic, payload, label }: ResultOf<typeof EVENTS>["events"]): string {
  const about = [payload.service ?? payload.organism, label?.name ?? payload.state];
  return [position, occurredAt, topic, ...about.filter(Boolean).map((text) => JSON.stringify(text))].join(
    " ",
  );
}

/** The server's reason, if asking again would not help. */
function refusal(problem: unknown): string | undefined {
  if (Array.isArray(problem)) {
    const [error] = problem;
    return error?.extensions?.code === "UNAVAILABLE" ? undefined : error?.message;
  }
  const closed = problem as { code?: number } | undefined;
  if (closed?.code === CloseCode.Forbidden) return "Check MINDSCAPE_TOKEN and MINDSCAPE_WORKSPACE.";
  return undefined;
}

function stop(message: string): never {
  console.error(message);
  process.exit(1);
}

let after = process.argv[2] === undefined ? undefined : Number(process.argv[2]);
if (after !== undefined && !Number.isSafeInteger(after)) stop("The position must be a whole number.");
if (!MINDSCAPE_TOKEN) stop("Set MINDSCAPE_TOKEN. `mindscape token create NAME --role viewer` makes one.");

for (let failures = 0; ; failures++) {
  try {
    for await (const { status } of ask(HEAD, {})) after ??= status.head;
    console.error(`Following ${url} after position ${after}.`);
    for await (const { events } of ask(EVENTS, { after })) {
      console.log(line(events));
      after = events.position;
      failures = 0;
    }
  } catch (problem) {
    const why = refusal(problem);
    if (why) stop(`Refused. ${why}`);
  }
  const pause = Math.min(100 * 2 ** failures, 10_000);
  console.error(`No connection to ${url}. Trying again in ${pause} ms.`);
  await sleep(pause);
}
