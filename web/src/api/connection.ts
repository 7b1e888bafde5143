import { type Client, CloseCode, createClient } from "graphql-ws/client";
import { Store } from "../shell/store";
import { OFFLINE, type Outcome, type Problem, type Request, type Transport } from "./feed";

export const ENDPOINT = "/graphql";
const PING_MS = 15_000;
const UNREACHABLE: Problem = { message: "The server cannot be reached.", code: OFFLINE };

interface Reply {
  data?: unknown;
  errors?: readonly { message: string; extensions?: Readonly<Record<string, unknown>> | undefined }[];
}

/** One token's access to one workspace: queries over HTTP, subscriptions over one shared WebSocket. */
export class Connection implements Transport {
  /** What each part of the page could not get, so that one banner can say each thing once. */
  readonly problems = new Store<ReadonlyMap<object, Problem[]>>(new Map());
  readonly headers: Record<string, string>;
  readonly socket: Client;

  constructor(
    token: string,
    workspace: string | null,
    private readonly refused: () => void,
  ) {
    const authorization = `Bearer ${token}`;
    this.headers = { Authorization: authorization };
    if (workspace) this.headers["Mindscape-Workspace"] = encodeURIComponent(workspace);

    let silence: ReturnType<typeof setTimeout> | undefined;
    this.socket = createClient({
      url: `${location.origin.replace(/^http/, "ws")}${ENDPOINT}`,
      connectionParams: workspace ? { authorization, workspace } : { authorization },
      // Each feed resubscribes by itself, whether the socket or only its own subscription ended.
      retryAttempts: 0,
      keepAlive: PING_MS,
      connectionAckWaitTimeout: PING_MS,
      on: {
        // A sleeping laptop or a dropped link closes nothing; only a missing pong tells.
        ping: (received) => {
          if (!received) silence = setTimeout(() => this.socket.terminate(), PING_MS);
        },
        pong: () => clearTimeout(silence),
        closed: (event) => {
          clearTimeout(silence);
          // The close code does not say whether the token is at fault; HTTP does.
          if ((event as CloseEvent).code === CloseCode.Forbidden) {
            void this.query({ query: "{ __typename }", variables: {}, live: false });
          }
        },
      },
    });
  }

  async query({ query, variables, verbatim }: Request, signal?: AbortSignal): Promise<Outcome> {
    let response: Response;
    try {
      response = await fetch(ENDPOINT, {
        method: "POST",
        headers: { ...this.headers, "Content-Type": "application/json" },
        body: `{"query":${JSON.stringify(query)},"variables":${verbatim ?? JSON.stringify(variables)}}`,
        signal: signal ?? null,
      });
    } catch {
      return { problems: [UNREACHABLE] };
    }
    const reply: Reply | null = await response.json().catch(() => null);
    if (reply?.data || Array.isArray(reply?.errors)) return this.read(reply);
    const code = response.ok || response.status >= 500 ? "UNAVAILABLE" : undefined;
    return { problems: [{ message: `The server sent no GraphQL answer (HTTP ${response.status}).`, code }] };
  }

  subscribe(
    { query, variables }: Request,
    next: (outcome: Outcome) => void,
    ended: (why: Problem[]) => void,
  ): () => void {
    return this.socket.subscribe(
      { query, variables },
      {
        next: (reply) => next(this.read(reply)),
        error: (errors) => ended(Array.isArray(errors) ? this.read({ errors }).problems : [UNREACHABLE]),
        complete: () => ended([]),
      },
    );
  }

  report(source: object, problems: Problem[]): void {
    const all = new Map(this.problems.get());
    if (problems.length > 0) all.set(source, problems);
    else if (!all.delete(source)) return;
    this.problems.set(all);
  }

  private read({ data, errors = [] }: Reply): Outcome {
    const problems = errors.map(({ message, extensions }) => ({
      message,
      code: typeof extensions?.code === "string" ? extensions.code : undefined,
    }));
    if (problems.some(({ code }) => code === "UNAUTHENTICATED")) this.refused();
    return { data, problems };
  }
}
