import { useEffect, useMemo, useState } from "react";
import { useAnswer } from "../api/answers";
import { graphql } from "../api/graphql";
import { fromIso, type Instant, MILLISECOND, SECOND } from "./instant";

const PresentSubscription = graphql(`
  subscription Present {
    mind { at beganAt organisms { own } }
  }
`);

export interface Present {
  /** Whether any organism is not Mindscape's own, whose nights and meditations leave traces too. */
  hasAgents: boolean;
  beganAt: Instant | null;
  /** Known to hold nothing of the user's, as opposed to not yet loaded. */
  empty: boolean;
  /** How far the server's clock is ahead of the browser's, in microseconds. */
  skew: number;
}

/** Followed even while the past is in view: a past mind knows nothing of what came after it. */
export function usePresent(): Present {
  const mind = useAnswer(PresentSubscription, {}).data?.mind;
  return useMemo(() => {
    const skew = mind ? fromIso(mind.at) - Date.now() * MILLISECOND : 0;
    return {
      hasAgents: mind?.organisms.some(({ own }) => !own) ?? false,
      beganAt: mind?.beganAt ? fromIso(mind.beganAt) : null,
      empty: mind?.beganAt === null && mind.organisms.every(({ own }) => own),
      // A small difference is the answer's time in transit, and would only make the clock jitter.
      skew: Math.abs(skew) < 2 * SECOND ? 0 : skew,
    };
  }, [mind]);
}

/** The server's time, which ticks once a second without asking it. */
export function useNow(skew: number): Instant {
  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setTicks((ticks) => ticks + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  return Date.now() * MILLISECOND + skew;
}
