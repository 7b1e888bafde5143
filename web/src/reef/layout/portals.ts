import { keyOf } from "../../shell/selected";
import { type Instant, MINUTE } from "../../time/instant";
import { ageOf, type Portal, type Step } from "../readings";
import { temperament } from "../temperament";
import { around, type Box, type Point } from "./geometry";
import { FONTS, type Measure, type Pill, pillOf } from "./pills";
import type { Regions } from "./regions";

export interface Gate extends Point {
  key: string;
  portal: Portal;
  colour: string;
  box: Box;
  pill: Pill;
  /** The latest call of the last minute. */
  call?: Step;
}

export interface Tentacle {
  organism: string;
  gate: Gate;
  call?: Step;
}

const COLOURS = ["#58ba58", "#a06ee6", "#00d2e6", "#c8d2f0", "#64d2b4", "#6eaaf0", "#e6af3c", "#b482d2"];
const MOST_AT_REST = 40;

/** Where an edge is too short for all, the selected come first, then those in use, then the busiest. */
export function gatesOf(
  portals: readonly Portal[],
  calls: readonly Step[],
  regions: Regions,
  selected: ReadonlySet<string>,
  measure: Measure,
): Gate[] {
  const known = portals.map((portal) => ({
    portal,
    key: keyOf({ kind: "portal", id: portal.id }),
    call: calls.find(({ portalId }) => portalId === portal.id),
  }));
  const claim = ({ key, call }: (typeof known)[number]) => 2 * Number(selected.has(key)) + Number(!!call);
  return [true, false].flatMap((outside) => {
    const edge = outside ? regions.topEdge : regions.leftEdge;
    const length = outside ? edge.width : edge.height;
    const shown = known
      .filter(({ portal }) => portal.outside === outside)
      .sort((a, b) => claim(b) - claim(a))
      .slice(0, Math.max(0, Math.floor(length / (outside ? 48 : 50))))
      .sort((a, b) => a.portal.id.localeCompare(b.portal.id));
    const pitch = length / shown.length;
    return shown.map((gate, index) => {
      const far = (index + 0.5) * pitch;
      const middle = outside ? { x: edge.x + far, y: edge.y + 24 } : { x: edge.width / 2, y: edge.y + far };
      const room = Math.min(outside ? pitch : edge.width - 2, 130);
      const name = {
        text: gate.portal.name,
        font: room < 60 ? FONTS.cramped : FONTS.tiny,
        colour: "#b4c8dc",
      };
      const pill = pillOf([name], room, measure);
      return {
        ...gate,
        pill,
        x: middle.x,
        y: middle.y - 9,
        box: around(middle, Math.max(32, pill.width), 48),
        colour: COLOURS[Math.floor(temperament(gate.portal.id) * COLOURS.length)] as string,
      };
    });
  });
}

/** Tool calls that run, or ended within a minute. Those that run come first. */
export function recentCalls(steps: readonly Step[], now: Instant): Step[] {
  return steps
    .filter((step) => step.portalId && ageOf(step, now) < MINUTE)
    .sort((a, b) => ageOf(a, now) - ageOf(b, now));
}

export function tentaclesOf(gates: readonly Gate[], calls: readonly Step[]): Tentacle[] {
  const all = gates.flatMap((gate) => {
    const through = calls.filter(({ portalId }) => portalId === gate.portal.id);
    const users = [
      ...gate.portal.organisms.slice(0, 6).map(({ name }) => name),
      ...through.map((c) => c.organism),
    ];
    return [...new Set(users)].map((organism) => ({
      organism,
      gate,
      call: through.find((call) => call.organism === organism),
    }));
  });
  return [...all.filter(({ call }) => !call).slice(0, MOST_AT_REST), ...all.filter(({ call }) => call)];
}
