import { useLayoutEffect, useRef, useSyncExternalStore } from "react";
import { useOpenEvent } from "../audit/opening";
import { Kept, useKept } from "../plain/kept";
import { drift, place } from "../shell/navigation";
import { ledTo } from "./leads";
import { freshName, pinnedBy, pointedAt, type Subject } from "./subject";
import { FOLLOWING } from "./summoning";

/** The ordinary conversation that the panel returns to when nothing is selected. */
export const conversation = new Kept(freshName());

/** `pointed` differs from the subject while the panel is held to something else. */
export function useSubject(talk: string): { subject: Subject; pointed: string[] } {
  const [event] = useOpenEvent();
  const [ordinary] = useKept(conversation);
  const keys = useSyncExternalStore(place.subscribe, () => JSON.stringify(pointedAt(place.get(), event)));
  const pointed: string[] = JSON.parse(keys);
  const pinned = pinnedBy(talk);

  // Selecting something else lets go, unless a link in the panel did that. Selecting nothing keeps a thread.
  const before = useRef({ talk, keys });
  useLayoutEffect(() => {
    const moved = before.current.talk === talk && before.current.keys !== keys;
    before.current = { talk, keys };
    if (!pinned) ledTo.clear();
    else if (moved && !(pinned.thread && pointed.every((key) => ledTo.has(key)))) drift({ talk: FOLLOWING });
  });

  return { subject: pinned ?? (pointed.length > 0 ? { about: pointed } : { thread: ordinary }), pointed };
}
