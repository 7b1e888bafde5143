import { useEffect, useLayoutEffect, useMemo, useState } from "react";
import { useAnswer } from "../api/answers";
import { place } from "../shell/navigation";
import { Store, useStore } from "../shell/store";
import { drill, drilled } from "./drill";
import { fromIso, type Instant, MILLISECOND, MINUTE, toIso } from "./instant";
import { type Listing, useListing } from "./listing";
import { endOf, LatestQuery } from "./neighbours";
import type { Present } from "./present";
import { following, periodAt, type Scope } from "./scope";

const REFRESH_MS = 4000;

/** Where in time the page is. */
export interface Bearings {
  scope: Scope;
  listing: Listing;
  /** When the latest activity ended, as of the last time that the page was live. */
  latest: Instant | null;
}

/** The time bar is in every view, so it takes them, and the navigator reads them here. */
export const bearings = new Store<Bearings | null>(null);

export function useBearings({ beganAt, skew }: Present): Bearings {
  const { at } = useStore(place);
  const refreshed = useRefreshed(at === null);
  // Bounded, so that one span dated far ahead does not count as the latest for ever.
  const until = toIso(refreshed + skew + MINUTE);
  const { data, problems } = useAnswer(LatestQuery, { until }, String(beganAt));
  const mind = data?.mind;
  const began = mind?.lastSpan ? fromIso(mind.lastSpan.startedAt) : null;
  const latest = mind?.lastSpan ? endOf(mind.lastSpan) : null;

  const instant = at ?? began ?? refreshed + skew;
  const day = periodAt("DAY", instant).from;
  const chosen = useStore(drilled);
  const scope = useMemo(() => chosen ?? periodAt("DAY", day), [chosen, day]);
  const listed = useListing(scope, instant, String(mind?.position));
  const known = mind !== undefined || problems.length > 0;

  // While live, it is new activity that leads the path on.
  useEffect(() => {
    const open = drilled.get();
    if (open && began !== null && place.get().at === null) drill(following(open, began));
  }, [began]);

  const taken = useMemo(
    () => ({ scope, latest, listing: known ? listed : { ...listed, stale: true, empty: false } }),
    [scope, latest, listed, known],
  );
  useLayoutEffect(() => bearings.set(taken), [taken]);
  useLayoutEffect(() => () => bearings.set(null), []);
  return taken;
}

/** The time of the last refresh. There is one now and then while the page is live and seen. */
function useRefreshed(live: boolean): Instant {
  const [refreshed, setRefreshed] = useState(Date.now);
  useEffect(() => {
    if (!live) return;
    const refresh = () => document.hidden || setRefreshed(Date.now());
    const timer = setInterval(refresh, REFRESH_MS);
    refresh();
    return () => clearInterval(timer);
  }, [live]);
  return refreshed * MILLISECOND;
}
