import { useEffect, useState } from "react";
import { useRevision } from "../memory/asking";

const TICK_MS = 60_000;

/** For what time alone changes: it differs each minute, even while the log stands still. */
export function useTickingRevision(): string {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setTicks((count) => count + 1), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return `${useRevision()} ${ticks}`;
}
