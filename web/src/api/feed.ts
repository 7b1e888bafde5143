export interface Problem {
  message: string;
  code?: string | undefined;
}

export interface Outcome {
  data?: unknown;
  problems: Problem[];
}

export interface Request {
  query: string;
  variables: Record<string, unknown>;
  live: boolean;
  /** JSON that a query sends in place of `variables`, whose large numbers parsing would have rounded. */
  verbatim?: string;
}

export interface Transport {
  /** Never rejects: a failure is an outcome with problems. */
  query(request: Request, signal: AbortSignal): Promise<Outcome>;
  subscribe(request: Request, next: (outcome: Outcome) => void, ended: (why: Problem[]) => void): () => void;
}

/** The code of a problem that the page itself reports when the server cannot be reached. */
export const OFFLINE = "OFFLINE";

export function isPassing(problem: Problem): boolean {
  return problem.code === OFFLINE || problem.code === "UNAVAILABLE";
}

export function backOffMs(failures: number): number {
  return Math.min(5000, 250 * 2 ** failures);
}

/**
 * Keeps one part of the page supplied with the answer to its newest request.
 *
 * At most one query is in flight. Requests made meanwhile replace each other, so a fast scrub costs the
 * server no more than a slow one, and answers cannot arrive out of order.
 */
export class Feed {
  private wanted?: Request;
  private shown?: { request: Request; data: unknown };
  private flight?: AbortController;
  private unsubscribe?: () => void;
  private retry?: ReturnType<typeof setTimeout>;
  private failures = 0;

  constructor(
    private readonly transport: Transport,
    private readonly deliver: (outcome: Outcome, request: Request) => void,
  ) {}

  show(request: Request): void {
    const queued = this.flight !== undefined && !request.live;
    if (!queued) this.stop();
    this.wanted = request;
    if (!queued) this.start(request);
  }

  stop(): void {
    // First, since unsubscribing reports an end, which must not look like one to recover from.
    this.wanted = undefined;
    clearTimeout(this.retry);
    this.flight?.abort();
    this.unsubscribe?.();
    this.flight = this.unsubscribe = undefined;
  }

  private start(request: Request): void {
    if (request.live) this.follow(request);
    else void this.ask(request);
  }

  private follow(request: Request): void {
    this.unsubscribe = this.transport.subscribe(
      request,
      (outcome) => {
        if (this.wanted === request) this.accept(request, outcome);
      },
      (problems) => {
        if (this.wanted !== request) return;
        if (problems.length > 0) this.accept(request, { problems });
        this.startLater(request);
      },
    );
  }

  private async ask(request: Request): Promise<void> {
    const flight = new AbortController();
    this.flight = flight;
    const outcome = await this.transport.query(request, flight.signal);
    if (flight.signal.aborted) return;
    this.flight = undefined;
    this.accept(request, outcome);
    if (this.wanted === request) {
      if (outcome.problems.some(isPassing)) this.startLater(request);
    } else if (this.wanted) this.start(this.wanted);
  }

  private accept(request: Request, { data, problems }: Outcome): void {
    if (problems.length === 0) this.failures = 0;
    // An outage leaves the last answer on screen, but never the answer to another question.
    const keep = data == null && this.shown?.request === request && problems.every(isPassing);
    if (!keep) this.shown = { request, data: data ?? undefined };
    this.deliver({ data: this.shown?.data, problems }, request);
  }

  private startLater(request: Request): void {
    this.retry = setTimeout(() => this.start(request), backOffMs(this.failures++));
  }
}
