import { type Instant, MINUTE } from "../../time/instant";
import type { Deed } from "../deeds";
import { ageOf, type Step } from "../readings";
import type { Box, Point } from "./geometry";
import { FONTS, type Measure, type Pill, pillOf } from "./pills";

export interface Journey {
  /** The subagent's span, the first call, or the latest action. */
  lead: Step;
  kind: "Subagent" | "Research" | "Browsing" | "Action";
  /** Oldest first. */
  steps: Step[];
  /** Of the latest action that its organism was allowed on the way. */
  tier?: Deed["tier"];
}

export interface Expedition extends Journey {
  title: string;
  running: boolean;
  pill: Pill;
  box: Box;
  crumbs: (Point & { step: Step })[];
  head: Point;
  badge?: Pill;
}

export const CRUMB_PITCH = 24;
const BADGE_ROOM = 36;
const LINGERS = 3 * MINUTE;
const BROWSER = /browser|playwright|puppeteer|chrome/i;
const RESEARCH = /^family:(search|web)$|^mcp:.*(search|fetch)/i;

/** Allowed actions lend their tier to the trail that they are part of. The rest travel by agent and class. */
export function journeysOf(steps: readonly Step[], allowed: readonly Deed[], now: Instant): Journey[] {
  const trails = trailsOf(steps, now);
  const errands = new Map<string, Journey>();
  for (const deed of allowed) {
    const shared = trails.filter(
      ({ lead }) => lead.traceId === deed.traceId && lead.organism === deed.organism,
    );
    for (const trail of shared) trail.tier ??= deed.tier;
    if (shared.length > 0 || ageOf(deed, now) >= LINGERS) continue;
    const key = JSON.stringify([deed.organism, deed.summary]);
    const errand = errands.get(key) ?? { lead: deed, kind: "Action", steps: [], tier: deed.tier };
    errand.steps.unshift(deed);
    errands.set(key, errand);
  }
  return [...trails, ...errands.values()].sort((a, b) => b.lead.start - a.lead.start);
}

/** A subagent with all below it, or one organism's searching and browsing in one trace. */
function trailsOf(steps: readonly Step[], now: Instant): Journey[] {
  const byId = new Map(steps.map((step) => [`${step.traceId} ${step.id}`, step]));
  const subagentOver = (step: Step) => {
    let above: Step | undefined = step;
    // Bounded, since recorded parents can form a loop.
    for (let depth = 0; above && depth < 20; depth++) {
      if (above.kind === "AGENT" && above.parentId) return above;
      above = byId.get(`${above.traceId} ${above.parentId}`);
    }
  };
  const journeys = new Map<string, Journey>();
  for (const step of steps.toSorted((a, b) => a.start - b.start)) {
    const [agent, portal] = [subagentOver(step), step.portalId ?? ""];
    const browses = BROWSER.test(portal);
    if (!agent && !browses && !RESEARCH.test(portal) && step.kind !== "RETRIEVAL") continue;
    const key = agent?.key ?? `${step.traceId} ${step.organism}`;
    const kind = agent ? "Subagent" : browses ? "Browsing" : "Research";
    const journey = journeys.get(key) ?? { lead: agent ?? step, kind, steps: [] };
    if (step !== agent) journey.steps.push(step);
    journeys.set(key, journey);
  }
  return [...journeys.values()]
    .filter(({ kind, steps }) => kind !== "Research" || steps.length > 1)
    .filter(({ lead, steps }) => [lead, ...steps].some((step) => ageOf(step, now) < LINGERS));
}

/** Side by side in one lane. A long trail shows its latest steps. */
export function expeditionsOf(
  journeys: readonly Journey[],
  lane: Box,
  labelOf: (organism: string) => string,
  measure: Measure,
): Expedition[] {
  const shown = journeys.slice(0, Math.max(1, Math.floor(lane.width / 340))).reverse();
  const [pitch, y] = [lane.width / shown.length, lane.y + lane.height / 2];
  return shown.map((journey, index) => {
    const { kind, lead, steps, tier } = journey;
    const title = `${kind}: ${kind === "Subagent" || kind === "Action" ? lead.summary : labelOf(lead.organism)}`;
    const pill = pillOf(
      [{ text: title, font: FONTS.tiny, colour: "#a9e6dc" }],
      Math.min(190, pitch / 2),
      measure,
    );
    const badge = tier && pillOf([{ text: tier, font: FONTS.small, colour: "#ffd166" }], BADGE_ROOM, measure);
    const taken = pill.width + (badge ? BADGE_ROOM : 0);
    const trail = steps.slice(-Math.max(1, Math.floor((pitch - taken - 44) / CRUMB_PITCH)));
    const x = lane.x + index * pitch + (pitch - taken - 40 - trail.length * CRUMB_PITCH) / 2;
    const stop = (count: number) => ({
      x: x + pill.width + (count + 0.7) * CRUMB_PITCH,
      y: y + 2 * Math.sin(count * 1.7),
    });
    return {
      ...journey,
      title,
      pill,
      badge,
      running: [lead, ...steps].some(({ status }) => status === "RUNNING"),
      box: { x, y: y - 12, width: pill.width, height: 24 },
      crumbs: trail.map((step, count) => ({ ...stop(count), step })),
      head: stop(trail.length),
    };
  });
}
