import type { Instant } from "../time/instant";

/** Something that can wear the golden ring. Bubbles, ghosts and breadcrumbs are spans or actions. */
export type Selected =
  | { kind: "organism"; id: string }
  | { kind: "portal"; id: string }
  | { kind: "action"; id: string }
  | { kind: "current"; source: string; target: string }
  | { kind: "span"; traceId: string; spanId: string }
  | { kind: "entity"; scope: string; id: string }
  | { kind: "period"; from: Instant; to: Instant };

/** The same text for the same thing, fit for the address bar. */
export function keyOf(selected: Selected): string {
  const escaped = partsOf(selected).map((part) => String(part).replace(/[%:]/g, encodeURIComponent));
  return [selected.kind, ...escaped].join(":");
}

function partsOf(selected: Selected): (string | number)[] {
  switch (selected.kind) {
    case "current":
      return [selected.source, selected.target];
    case "span":
      return [selected.traceId, selected.spanId];
    case "entity":
      return [selected.scope, selected.id];
    case "period":
      return [Math.round(selected.from), Math.round(selected.to)];
    default:
      return [selected.id];
  }
}

export function readSelected(key: string): Selected | null {
  const [kind, first, second] = key.split(":").map((part) => part.replace(/%25|%3A/g, decodeURIComponent));
  if (!first) return null;
  if (kind === "organism" || kind === "portal" || kind === "action") return { kind, id: first };
  if (!second) return null;
  if (kind === "current") return { kind, source: first, target: second };
  if (kind === "span") return { kind, traceId: first, spanId: second };
  if (kind === "entity") return { kind, scope: first, id: second };
  const [from, to] = [Number(first), Number(second)];
  return kind === "period" && [from, to].every(Number.isSafeInteger) && from < to ? { kind, from, to } : null;
}
