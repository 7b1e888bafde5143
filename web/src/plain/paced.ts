import { useEffect, useRef, useState } from "react";

/** The value, but changing at most once in `ms`, and never in a hidden tab. */
export function usePaced<T>(value: T, ms: number): T {
  const [paced, setPaced] = useState(value);
  const changedAt = useRef(Number.NEGATIVE_INFINITY);
  useEffect(() => {
    if (value === paced) return;
    const follow = () => {
      if (document.hidden) return;
      changedAt.current = performance.now();
      setPaced(value);
    };
    const timer = setTimeout(follow, Math.max(0, changedAt.current + ms - performance.now()));
    document.addEventListener("visibilitychange", follow);
    return () => {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", follow);
    };
  }, [value, paced, ms]);
  return paced;
}
