import type { Place } from "../shell/place";
import { keyOf, readSelected, type Selected } from "../shell/selected";
import { MILLISECOND } from "../time/instant";

/** What the panel shows: the thread of a selection, or one by its id or its name. */
export type Subject = { about: string[]; thread?: never } | { thread: string; about?: never };

const THREAD = "thread:";

export const pinOf = (thread: string) => THREAD + thread;

/** The key of the address, except that the server takes a period in milliseconds. */
export function aboutOf(selected: Selected): string {
  if (selected.kind !== "period") return keyOf(selected);
  return `period:${Math.floor(selected.from / MILLISECOND)}:${Math.ceil(selected.to / MILLISECOND)}`;
}

export function selectedBy(about: string): Selected | null {
  const it = readSelected(about);
  return it?.kind === "period" ? { ...it, from: it.from * MILLISECOND, to: it.to * MILLISECOND } : it;
}

/** The key of what only a plain page can open. */
export function keyFor(kind: "trace" | "run" | "event", id: string | number): string {
  return `${kind}:${String(id).replace(/[%:]/g, encodeURIComponent)}`;
}

export function partsOf(key: string): string[] {
  return key.split(":").map((part) => part.replace(/%25|%3A/g, decodeURIComponent));
}

/** What "this" means: that which is open on a plain page, or else the selection. */
export function pointedAt({ view, selection, trace, run, against, filters }: Place, event: number | null) {
  const action = filters["inbox.open"];
  if (view === "runs" && run) return [run, against].flatMap((id) => (id ? keyFor("run", id) : []));
  if (view === "audit" && event !== null) return [keyFor("event", event)];
  if (view === "inbox" && action && filters["inbox.list"] !== "promotions")
    return [keyOf({ kind: "action", id: action })];
  if (view === "traces" && trace && !selection.some(({ kind }) => kind === "span"))
    return [keyFor("trace", trace)];
  return [...new Set(selection.map(aboutOf))];
}

/** What the address's `talk` holds the panel to. Null if it follows what is pointed at. */
export function pinnedBy(talk: string): Subject | null {
  if (talk.startsWith(THREAD)) return { thread: talk.slice(THREAD.length) };
  return readSelected(talk) || /^(trace|run|event):./.test(talk) ? { about: [talk] } : null;
}

export function freshName(): string {
  return `page-${crypto.getRandomValues(new BigUint64Array(1)).join()}`;
}
