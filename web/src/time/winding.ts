import { useState } from "react";
import { useConnection } from "../api/answers";
import { glide, place } from "../shell/navigation";
import { bearings } from "./bearings";
import { MILLISECOND, SECOND } from "./instant";
import type { Present } from "./present";
import { hereIn, stepFrom } from "./rows";
import { extentOf, isFine } from "./scope";
import { show, step } from "./travel";
import { Ratchet, STEP_PX } from "./wheel";

/** A step of the wheel is a quarter of an hour of a day. */
const STEPS_PER_SCOPE = 96;

/** What the wheel does: it scrubs through periods, and steps through milestones and micro-steps. */
export function useWinding({ beganAt, skew }: Present): (pixels: number) => void {
  const connection = useConnection();
  const [ratchet] = useState(() => new Ratchet());
  return (pixels) => {
    const [{ at, selection }, taken] = [place.get(), bearings.get()];
    if (!taken || beganAt === null || (at === null && pixels > 0)) return;
    const { scope, listing, latest } = taken;
    const now = Date.now() * MILLISECOND + skew;

    if (!isFine(scope)) {
      const { from, to } = scope.level === "ALL" ? extentOf(scope, beganAt, now) : scope;
      const distance = Math.round((pixels / STEP_PX / STEPS_PER_SCOPE) * ((to - from) / MILLISECOND));
      // From live, the first turn passes over the quiet since the latest activity.
      const leap = at === null && latest !== null && latest < now + distance * MILLISECOND;
      const target = leap ? latest : (at ?? now) + distance * MILLISECOND;
      glide({ at: target < now ? Math.max(target, Math.min(beganAt - SECOND, at ?? now)) : null });
      return;
    }

    const direction = ratchet.turn(pixels);
    if (direction === 0 || listing.stale) return;
    const row = listing.rows[stepFrom(hereIn(listing.rows, at ?? now, selection), direction)];
    const edge = listing.rows.at(direction < 0 ? 0 : -1);
    if (row) show(row, glide);
    else if (edge && (direction < 0 ? listing.hasEarlier : listing.hasLater)) listing.turnTo(edge.from);
    else if (scope.level === "HOUR") {
      step(connection, direction, now, { from: direction < 0 ? scope.from : scope.to - 1 });
    }
  };
}
