import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { backOffMs, Feed, OFFLINE, type Outcome, type Problem, type Request, type Transport } from "./feed";

class FakeServer implements Transport {
  queries: { name: string; answer: (outcome: Outcome) => void; signal: AbortSignal }[] = [];
  subscriptions: { next: (outcome: Outcome) => void; end: (why: Problem[]) => void; open: boolean }[] = [];

  query(request: Request, signal: AbortSignal) {
    return new Promise<Outcome>((answer) => this.queries.push({ name: request.query, answer, signal }));
  }

  subscribe(_: Request, next: (outcome: Outcome) => void, end: (why: Problem[]) => void) {
    const subscription = { next, end, open: true };
    this.subscriptions.push(subscription);
    return () => {
      subscription.open = false;
      end([]);
    };
  }

  async answer(outcome: Outcome) {
    this.queries.at(-1)?.answer(outcome);
    await vi.advanceTimersByTimeAsync(0);
  }
}

const past = (query: string): Request => ({ query, variables: {}, live: false });
const live: Request = { query: "live", variables: {}, live: true };
const offline = [{ message: "gone", code: OFFLINE }];
const halted = [{ message: "halted", code: "HALTED" }];

let server: FakeServer;
let shown: Outcome[];
let feed: Feed;

beforeEach(() => {
  vi.useFakeTimers();
  server = new FakeServer();
  shown = [];
  feed = new Feed(server, (outcome) => shown.push(outcome));
});
afterEach(() => vi.useRealTimers());

test("a fast scrub keeps one query in flight and ends on the newest instant", async () => {
  for (const name of ["a", "b", "c"]) feed.show(past(name));
  expect(server.queries.map(({ name }) => name)).toEqual(["a"]);
  await server.answer({ data: "A", problems: [] });
  await server.answer({ data: "C", problems: [] });
  expect(server.queries.map(({ name }) => name)).toEqual(["a", "c"]);
  expect(shown.at(-1)?.data).toBe("C");
});

test("a past answer that arrives after going live is dropped", async () => {
  feed.show(past("a"));
  feed.show(live);
  server.subscriptions[0]?.next({ data: "now", problems: [] });
  await server.answer({ data: "A", problems: [] });
  expect(server.queries[0]?.signal.aborted).toBe(true);
  expect(shown.map(({ data }) => data)).toEqual(["now"]);
});

test("leaving the present ends its subscription for good", async () => {
  feed.show(live);
  feed.show(past("a"));
  await vi.runAllTimersAsync();
  expect(server.subscriptions.map(({ open }) => open)).toEqual([false]);
});

test("a broken subscription keeps its last answer and is renewed ever more slowly", async () => {
  feed.show(live);
  server.subscriptions[0]?.next({ data: "now", problems: [] });
  for (const failures of [0, 1, 2]) {
    server.subscriptions.at(-1)?.end(offline);
    await vi.advanceTimersByTimeAsync(backOffMs(failures) - 1);
    expect(server.subscriptions).toHaveLength(failures + 1);
    await vi.advanceTimersByTimeAsync(1);
    expect(server.subscriptions).toHaveLength(failures + 2);
  }
  expect(shown.at(-1)).toEqual({ data: "now", problems: offline });
  expect(backOffMs(2)).toBeGreaterThan(backOffMs(1));
});

test("an outage never leaves the present on screen as if it were the past", async () => {
  feed.show(live);
  server.subscriptions[0]?.next({ data: "now", problems: [] });
  feed.show(past("a"));
  await server.answer({ problems: offline });
  expect(shown.at(-1)).toEqual({ data: undefined, problems: offline });
});

test("a query is repeated after an outage, but not after a refusal", async () => {
  feed.show(past("a"));
  await server.answer({ problems: offline });
  await vi.runAllTimersAsync();
  await server.answer({ data: null, problems: halted });
  await vi.runAllTimersAsync();
  expect(server.queries).toHaveLength(2);
  expect(shown.at(-1)?.problems).toEqual(halted);
});

test("a stopped feed retries nothing", async () => {
  feed.show(past("a"));
  await server.answer({ problems: offline });
  feed.stop();
  await vi.runAllTimersAsync();
  expect(server.queries).toHaveLength(1);
});
