import { useEffect, useRef } from "react";
import { isNarrow } from "../plain/arrival";
import { usePageKey } from "../shell/keys";

export interface Cursor {
  open: string | undefined;
  onOpen: (id: string | undefined) => void;
}

/**
 * J and K. What is open is held by its id, so no change in the list puts another entry in its place.
 * Returns what moves on from an entry that the owner has just dealt with.
 */
export function useCursor(ids: readonly string[], { open, onOpen }: Cursor): (from: string) => void {
  const latest = useRef({ ids, open, onOpen, index: 0 });
  const found = ids.indexOf(open ?? "");
  const index = found >= 0 ? found : latest.current.index;
  latest.current = { ids, open, onOpen, index };

  const [first] = ids;
  useEffect(() => {
    if (open === undefined && first !== undefined && !isNarrow()) onOpen(first);
  }, [open, first, onOpen]);

  const move = (to: number) => onOpen(ids[Math.max(0, Math.min(ids.length - 1, to))] ?? open);
  usePageKey("j", () => move(found < 0 ? index : index + 1));
  usePageKey("k", () => move(index - 1));

  return (from) => {
    const { ids, open, onOpen, index } = latest.current;
    const others = ids.filter((id) => id !== from);
    if (open === from && others.length > 0) onOpen(others[index] ?? others.at(-1));
  };
}
