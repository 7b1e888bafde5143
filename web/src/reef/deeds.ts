import { graphql, type ResultOf } from "../api/graphql";
import { keyOf } from "../shell/selected";
import { fromIso, type Instant, MINUTE, SECOND } from "../time/instant";
import type { Step } from "./readings";

export const DeedFields = graphql(`fragment DeedFields on Action {
  id agent action tier verdict traceId requestedAt usedAt decision { favourable at } outcome { favourable at }
}`);

type Asked = ResultOf<typeof DeedFields>;

/** An action that was allowed or withheld, in the shape of a step, so that it is laid out as one. */
export interface Deed extends Step {
  tier: Asked["tier"];
  approved: boolean;
}

const GREEN_FOR = 6 * SECOND;
/** An agent need not report an outcome, so an action is taken to be over after this. */
const RUNS_FOR = 3 * MINUTE;

/** Each once, newest first. */
export function deedsOf(actions: readonly Asked[], now: Instant): Deed[] {
  return [...new Map(actions.map((action) => [action.id, action])).values()]
    .filter(({ verdict }) => verdict === "ALLOWED" || verdict === "WITHHELD")
    .map(({ id, agent, action, tier, verdict, traceId, requestedAt, usedAt, decision, outcome }): Deed => {
      const start = fromIso(decision?.at ?? requestedAt);
      const running = !outcome && usedAt && now - fromIso(usedAt) < RUNS_FOR;
      return {
        id,
        key: keyOf({ kind: "action", id }),
        traceId: traceId ?? "",
        parentId: null,
        portalId: null,
        organism: agent,
        kind: verdict === "WITHHELD" ? "WITHHELD" : "STEP",
        summary: action,
        status: running ? "RUNNING" : outcome?.favourable === false ? "ERROR" : "OK",
        start,
        end: outcome ? fromIso(outcome.at) : start,
        tier,
        approved: decision !== null,
      };
    })
    .sort((a, b) => b.start - a.start);
}

export function isDeed(step: Step): step is Deed {
  return "tier" in step;
}

/** The organisms whose action the owner has just approved. */
export function justApproved(deeds: readonly Deed[], now: Instant): Set<string> {
  return new Set(deeds.filter((it) => it.approved && now - it.start < GREEN_FOR).map((it) => it.organism));
}
