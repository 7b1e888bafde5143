import { type RefObject, useEffect, useRef } from "react";

/** On a narrow screen what is opened takes the place of its list, so the focus and the view must follow it. */
export function useArrival(opened = true): RefObject<HTMLElement | null> {
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!opened || !matchMedia("(max-width: 860px)").matches) return;
    panel.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [opened]);
  return panel;
}
