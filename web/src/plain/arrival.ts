import { type RefObject, useEffect, useRef } from "react";

export const isNarrow = () => matchMedia("(max-width: 860px)").matches;

/** On a narrow screen what is opened takes the place of its list, so the focus and the view must follow it. */
export function useArrival(opened = true): RefObject<HTMLElement | null> {
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!opened || !isNarrow()) return;
    panel.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [opened]);
  return panel;
}

/** Shows a list's row once it is the open one, as a link may have opened it. */
export function useInView(current: boolean): RefObject<HTMLLIElement | null> {
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (current && !isNarrow()) row.current?.scrollIntoView({ block: "nearest" });
  }, [current]);
  return row;
}
