import { type Instant, parseInstant, toIso } from "../time/instant";
import { keyOf, readSelected, type Selected } from "./selected";

export const VIEWS = [
  "reef",
  "morning",
  "inbox",
  "trust",
  "policy",
  "senses",
  "memory",
  "patterns",
  "meditation",
  "traces",
  "runs",
  "cost",
  "board",
  "audit",
] as const;
export type View = (typeof VIEWS)[number];

/** What the address bar holds. A null is the default: the token's workspace, live, nothing open. */
export interface Place {
  workspace: string | null;
  view: View;
  at: Instant | null;
  selection: readonly Selected[];
  /** The trace in the waterfall. */
  trace: string | null;
  /** The open run, and the one that it is compared with. */
  run: string | null;
  against: string | null;
  /** Opens the talk panel: on what is selected, on one key, or on `thread:NAME`. */
  talk: string | null;
  /** Those of every page, each under a key such as `runs.status`. */
  filters: Readonly<Record<string, string>>;
}

/** All that belongs to one workspace, as it is on entering it. */
export const ENTRANCE = {
  at: null,
  selection: [],
  trace: null,
  run: null,
  against: null,
  talk: null,
  filters: {},
} as const;

const IDS = ["trace", "run", "against", "talk"] as const;

export function readPlace(search: string): Place {
  const parameters = new URLSearchParams(search);
  const text = (name: string) => parameters.get(name) || null;
  // A report's Markdown names an event as a selection, though only the audit trail can show one.
  const event = /^event:(\d+)$/.exec(text("select") ?? "")?.[1];
  if (event) parameters.set("audit.event", event);
  return {
    workspace: text("workspace"),
    view: VIEWS.find((view) => view === text("view")) ?? "reef",
    // An unescaped plus before a UTC offset arrives as a space.
    at: parseInstant((text("at") ?? "").replace(/(T\S+) /, "$1+")),
    selection: parameters.getAll("select").flatMap((key) => readSelected(key) ?? []),
    trace: text("trace"),
    run: text("run"),
    against: text("against"),
    talk: text("talk"),
    filters: Object.fromEntries(
      [...parameters].filter(([key]) => VIEWS.some((view) => key.startsWith(`${view}.`))),
    ),
  };
}

export function writePlace(place: Partial<Place>): string {
  const parameters = new URLSearchParams();
  if (place.workspace) parameters.set("workspace", place.workspace);
  if (place.view && place.view !== "reef") parameters.set("view", place.view);
  if (place.at != null) parameters.set("at", toIso(place.at));
  for (const selected of place.selection ?? []) parameters.append("select", keyOf(selected));
  for (const name of IDS) if (place[name]) parameters.set(name, place[name]);
  for (const [key, value] of Object.entries(place.filters ?? {})) parameters.set(key, value);
  const search = parameters.toString().replaceAll("%3A", ":");
  return search && `?${search}`;
}
