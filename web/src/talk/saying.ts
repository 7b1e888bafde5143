import { requestFor, useConnection } from "../api/answers";
import { isPassing } from "../api/feed";
import { graphql, type ResultOf, type VariablesOf } from "../api/graphql";
import { Kept } from "../plain/kept";
import { place } from "../shell/navigation";
import { useStore } from "../shell/store";
import { toIso } from "../time/instant";
import type { Sent } from "./exchanges";
import { Say, type Thread } from "./readings";
import { screenNow } from "./screen";
import { spoken } from "./spoken";
import type { Subject } from "./subject";
import { typed } from "./summoning";
import { awaitReply } from "./voice/speaking";

/** By then its thread shows the stored turn, and an erasure of that must not bring this copy back. */
const RECEIPT_MS = 8000;

const Arrival = graphql("query TalkArrival($position: BigInt) { mind(position: $position) { position } }");

// They outlast the panel: a reply goes on while it is closed, and a refusal must be read when it opens.
const outbox = new Kept<(Sent & { names: string[] })[]>([]);
const refusals = new Kept("");
let count = 0;

/** What a turn is told beside its words, taken at the moment of asking. */
export function circumstances(about: readonly string[]) {
  const { at } = place.get();
  return { about: [...about], at: at === null ? null : toIso(at), screen: screenNow() };
}

export function useSaying(subject: Subject, thread: Thread | undefined) {
  const connection = useConnection();
  const [box, refusal, field] = [
    outbox.storeFor(connection),
    refusals.storeFor(connection),
    typed.storeFor(connection),
  ];
  const names = [JSON.stringify(subject), ...(thread ? [thread.id] : [])];

  async function send(text: string): Promise<void> {
    const key = ++count;
    const drop = () => box.set(box.get().filter((it) => it.key !== key));
    const input: VariablesOf<typeof Say>["input"] = {
      text,
      thread: subject.thread ?? null,
      ...circumstances(subject.about ?? []),
    };
    const speak = awaitReply();
    refusal.set("");
    box.set([...box.get(), { key, text, names, after: thread?.turns.at(-1)?.position ?? 0 }]);
    const { data, problems } = await connection.query(requestFor(Say, { input }));
    const receipt = (data as ResultOf<typeof Say> | null | undefined)?.say;
    if (!receipt?.turn || !receipt.reply) {
      const messages = [...problems, ...(receipt?.errors ?? [])].map(({ message }) => message);
      if (problems.some(isPassing)) messages.push("Your words may not have arrived.");
      drop();
      field.set([text, field.get()].filter(Boolean).join("\n"));
      refusal.set(messages.join(" "));
      return;
    }
    const { turn, reply, position } = receipt;
    speak(reply);
    box.set(box.get().map((it) => (it.key === key ? { ...it, turn, reply } : it)));
    await connection.query(requestFor(Arrival, { position }));
    spoken.set(spoken.get() + 1);
    setTimeout(drop, RECEIPT_MS);
  }

  return {
    send,
    refusal: useStore(refusal),
    sent: useStore(box).filter((it) => it.names.some((name) => names.includes(name))),
  };
}
