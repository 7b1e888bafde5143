import { type Instant, parseInstant, toIso } from "../time/instant";

/** What the address bar holds. A null is the default: the token's workspace, live, the newest trace. */
export interface Place {
  workspace: string | null;
  at: Instant | null;
  trace: string | null;
}

export function readPlace(search: string): Place {
  const parameters = new URLSearchParams(search);
  return {
    workspace: parameters.get("workspace") || null,
    // An unescaped plus before a UTC offset arrives as a space.
    at: parseInstant((parameters.get("at") ?? "").replace(/(T\S+) /, "$1+")),
    trace: parameters.get("trace") || null,
  };
}

export function writePlace({ workspace, at, trace }: Partial<Place>): string {
  const parameters = new URLSearchParams();
  if (workspace) parameters.set("workspace", workspace);
  if (at != null) parameters.set("at", toIso(at));
  if (trace) parameters.set("trace", trace);
  const search = parameters.toString().replaceAll("%3A", ":");
  return search && `?${search}`;
}
