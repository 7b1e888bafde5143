import { useEffect, useRef } from "react";

/** Every key that works anywhere on the page. The help lists them from here. */
export const KEYS = {
  " ": "Play or pause",
  ArrowLeft: "Step back; with Shift, by milestone",
  ArrowRight: "Step forward; with Shift, by milestone",
  "-": "Play slower",
  "+": "Play faster",
  l: "Back to live",
  a: "Show or hide the actions layer",
  m: "Show the strata of memory; again, the Memory Explorer",
  w: "Show or hide the waterfall",
  t: "Talk about the selection, or about anything",
  Escape: "Clear the selection",
  "?": "Help",
} as const;

const TYPING =
  "input:not([type=checkbox]), textarea, select, [contenteditable], dialog[open], dialog[open] *, .talk, .talk *";
const PRESSING = "button, a, summary, input";

export const useKey: (key: keyof typeof KEYS, act: (event: KeyboardEvent) => void) => void = usePageKey;

/**
 * For a key that its own page explains. It yields to typing, to an open dialog, and to any part that has
 * already used the key.
 */
export function usePageKey(key: string, act: (event: KeyboardEvent) => void): void {
  const latest = useRef(act);
  latest.current = act;
  useEffect(() => {
    const listen = (event: KeyboardEvent) => {
      const pressed = event.key === "=" ? "+" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
      if (pressed !== key || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
      const target = event.target instanceof Element ? event.target : null;
      if (target?.matches(TYPING) || (key === " " && target?.matches(PRESSING))) return;
      event.preventDefault();
      latest.current(event);
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, [key]);
}
