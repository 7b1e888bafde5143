import type { Call, Draft, Reply, Turn } from "./readings";

/** A question from this page that its thread may not show yet. */
export interface Sent {
  key: number;
  text: string;
  /** The position of the thread's last turn before it. */
  after: number;
  /** These two come with the receipt. */
  turn?: string;
  reply?: Reply;
}

/** A question and its answer, from whichever has come first: the receipt, the stream or the stored turn. */
export interface Exchange {
  key: string;
  text: string | null;
  turn?: Turn | undefined;
  reply?: Reply | null | undefined;
  draft?: Draft | undefined;
  writing: boolean;
}

export function exchangesOf(turns: readonly Turn[], sent: readonly Sent[], draft?: Draft): Exchange[] {
  const unseen = [...sent];
  const stored = turns.map((turn): Exchange => {
    const index = unseen.findIndex((it) =>
      it.turn ? it.turn === turn.id : turn.position > it.after && turn.text === it.text,
    );
    const [own] = index < 0 ? [] : unseen.splice(index, 1);
    const reply = turn.answered ? turn.reply : own?.reply;
    const open = !turn.answered && !reply;
    const mine = open && draft?.turn === turn.id ? draft : undefined;
    const writing = open && (mine ? !mine.done : own !== undefined);
    return { key: turn.id, text: turn.text, turn, reply, draft: mine, writing };
  });
  const known = [...turns.map(({ id }) => id), ...sent.map(({ turn }) => turn)];
  const loose = draft && !known.includes(draft.turn) ? draft : undefined;
  const awaited = unseen.find(({ reply }) => !reply);
  const early = unseen.map(
    (it): Exchange => ({
      key: `sent ${it.key}`,
      text: it.text,
      reply: it.reply,
      draft: it === awaited ? loose : undefined,
      writing: !it.reply,
    }),
  );
  return [...stored, ...early];
}

export function callsOf(exchange: Exchange | undefined): Call[] {
  return exchange?.reply?.tools ?? exchange?.draft?.tools ?? [];
}

/** A draft's citations as their words. One that is still being written shows no more than it has of them. */
export function wordsOf(draft: string): string {
  return draft.replace(/\[\[ ?[a-z]+:[^|\]\n]*(?:\|([^\]\n]*))?(?:\]\]|\]?$)|\[\[[a-z]*$/g, "$1");
}
