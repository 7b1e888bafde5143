import type { MouseEvent } from "react";
import { useOpenEvent } from "../audit/opening";
import { isNarrow } from "../plain/arrival";
import { go, place } from "../shell/navigation";
import { type Place, writePlace } from "../shell/place";
import { partsOf, selectedBy } from "./subject";

/** Keys that a link has led to. The panel does not follow those, or the reply would go as it is read. */
export const ledTo = new Set<string>();

/** Where a thing is shown. It stays on the page in view if that can show it. */
export function placeOf(key: string, { view }: Pick<Place, "view">): Partial<Place> {
  const [kind, id = null] = partsOf(key);
  if (kind === "trace") return { view: "traces", trace: id, selection: [] };
  if (kind === "run") return { view: "runs", run: id, against: null };
  if (kind === "event") return { view: "audit" };
  const selected = selectedBy(key);
  if (!selected) return {};
  const selection = [selected];
  if (selected.kind === "span" && view !== "reef")
    return { view: "traces", trace: selected.traceId, selection };
  return { view: selected.kind === "entity" && view === "memory" ? view : "reef", selection };
}

/** The attributes of a link to a thing. */
export function useLead(): (
  key: string,
  more?: Partial<Place>,
) => {
  href: string;
  onClick: (event: MouseEvent) => void;
} {
  const [, openEvent] = useOpenEvent();
  return (key, more) => {
    const change = () => ({ ...placeOf(key, place.get()), ...more });
    return {
      href: `/${writePlace({ ...place.get(), ...change() })}`,
      onClick: (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        const [kind, id] = partsOf(key);
        ledTo.add(key);
        if (kind === "event") openEvent(Number(id));
        // On a narrow screen the panel would hide it. Back returns to the thread.
        go({ ...change(), ...(isNarrow() && { talk: null }) });
      },
    };
  };
}
