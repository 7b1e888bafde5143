import { keyOf } from "../shell/selected";
import type { Instant } from "../time/instant";
import { type Deed, justApproved } from "./deeds";
import { auroraOf, type Ember, embersOf } from "./layout/deep";
import { type Expedition, expeditionsOf, journeysOf } from "./layout/expeditions";
import {
  along,
  around,
  type Box,
  type Curve,
  currentCurve,
  distance,
  overlaps,
  type Point,
} from "./layout/geometry";
import { LABEL_HEIGHT, type Seat } from "./layout/lattice";
import { FONTS, type Measure, namePill, type Pill, pillOf } from "./layout/pills";
import { type Gate, gatesOf, recentCalls, type Tentacle, tentaclesOf } from "./layout/portals";
import type { Regions } from "./layout/regions";
import { bodyOf, type Group, keyFor, type Seating } from "./layout/seating";
import type { Strata } from "./layout/strata";
import { type Bubble, streamOf } from "./layout/stream";
import { isBusy, LOOKS, type Mood, moodOf, noteOf } from "./looks";
import type { Current, Organism, Portal, Step } from "./readings";
import { temperament } from "./temperament";

export type Halo = "waiting" | "approved";

/** An organism by itself, or a group of them. */
export interface Figure {
  key: string;
  seat: Seat;
  body: Point;
  pill: Pill;
  manner: number;
  members: Organism[];
  mood: Mood;
  group?: Group;
  halo?: Halo;
}

export interface Flow {
  key: string;
  current: Current;
  from: Figure;
  to: Figure;
  curve: Curve;
  /** How far along it its ring, its button and a bottleneck lie; null if no place is clear of all else. */
  knot: number | null;
}

export interface Actions {
  gates: Gate[];
  tentacles: Tentacle[];
  expeditions: Expedition[];
  embers: Ember[];
  aurora: number;
}

/** Everything in the picture, where it comes to rest. The canvas and its twin are both made from this. */
export interface Scene {
  regions: Regions;
  bands: Box[];
  figures: Figure[];
  /** By an organism's id: its own figure, or its group's. */
  homes: ReadonlyMap<string, Figure>;
  flows: Flow[];
  bubbles: Bubble[];
  actions: Actions | null;
  strata: Strata | null;
  labelOf: (organism: string) => string;
}

export interface Facts {
  currents: readonly Current[];
  steps: readonly Step[];
  /** The latest actions that were allowed, newest first. */
  allowed: readonly Deed[];
  /** Null while the actions layer is off. */
  portals: readonly Portal[] | null;
  /** Laid out beforehand, since they change far less often than the rest. */
  strata: Strata | null;
  now: Instant;
  selected: ReadonlySet<string>;
}

export const KNOT_SIZE = 14;
const KNOTS = [0.5, 0.43, 0.57, 0.36, 0.64, 0.29, 0.71, 0.22, 0.78, 0.15, 0.85];
const MOST_FLOWS = 120;

export function sceneOf(seating: Seating, regions: Regions, facts: Facts, measure: Measure): Scene {
  const approved = justApproved(facts.allowed, facts.now);
  const figures = figuresOf(seating, measure).map((figure) => ({
    ...figure,
    halo: haloOf(figure, approved),
  }));
  const homes = new Map(figures.flatMap((figure) => figure.members.map(({ id }) => [id, figure] as const)));
  const labelOf = (id: string) => homes.get(id)?.members.find((each) => each.id === id)?.label ?? id;
  const { steps, portals, now, selected } = facts;
  let actions: Actions | null = null;
  if (portals) {
    const calls = recentCalls(steps, now);
    const gates = gatesOf(portals, calls, regions, selected, measure);
    const embers = embersOf(steps, regions.deep, now, (id) => homes.get(id)?.body);
    const expeditions = expeditionsOf(
      journeysOf(steps, facts.allowed, now),
      regions.voyages,
      labelOf,
      measure,
    );
    actions = { gates, embers, expeditions, tentacles: tentaclesOf(gates, calls), aurora: auroraOf(embers) };
  }
  const bubbles = streamOf(steps, regions.stream, now, labelOf, measure);
  return {
    regions,
    bands: seating.bands,
    figures,
    homes,
    flows: flowsOf(facts, homes),
    bubbles,
    actions,
    strata: facts.strata,
    labelOf,
  };
}

function figuresOf({ seated, groups }: Seating, measure: Measure): Figure[] {
  const placed = (key: string, seat: Seat) => ({ key, seat, body: bodyOf(seat), manner: temperament(key) });
  const name = (text: string, { width }: Seat, colour: string) => ({
    text,
    colour,
    font: width < 120 ? FONTS.small : FONTS.name,
  });
  const note = (text: string, mood: Mood) => ({ text, font: FONTS.note, colour: LOOKS[mood].text });
  const alone = seated.map(({ organism, seat }) => {
    const mood = moodOf(organism);
    const title = name(organism.label, seat, isBusy(organism) ? "#f2f9ff" : "#bccddd");
    const pillWith = (text: string) => namePill(title, note(text, mood), seat.width - 4, measure);
    const said = noteOf(organism);
    // Half a command is of no use. Its hint and its card have all of it.
    const pills = (mood === "DORMANT" ? [said, "not set up"] : []).map(pillWith);
    const whole = pills.find(({ lines }) => lines.every(({ text }) => !text.endsWith("…")));
    const pill = whole ?? pillWith(mood === "DORMANT" ? "" : said);
    return { ...placed(keyFor(organism), seat), pill, mood, members: [organism] };
  });
  const together = groups.map((group) => {
    const { key, seat, members } = group;
    const busy = members.filter(isBusy).length;
    const mood: Mood = busy > 0 ? "ACTIVE" : "IDLE";
    const lines = [
      name(`${members.length} more`, seat, "#dcebf7"),
      note(busy > 0 ? `${busy} busy` : `from ${members[0]?.label}`, mood),
    ];
    return { ...placed(key, seat), pill: pillOf(lines, seat.width - 4, measure), mood, members, group };
  });
  return [...alone, ...together];
}

function haloOf({ members }: Figure, approved: ReadonlySet<string>): Halo | undefined {
  if (members.some(({ id }) => approved.has(id))) return "approved";
  return members.some(({ state }) => state === "WAITING") ? "waiting" : undefined;
}

/** One at rest is left out if it touches a group, where it would say nothing about who feeds whom. */
function flowsOf({ currents, selected }: Facts, homes: Scene["homes"]): Flow[] {
  const weight = ({ key, current }: Pick<Flow, "key" | "current">) =>
    4 * Number(selected.has(key)) + 2 * Number(current.bottleneck) + Number(current.flowing);
  const taken = [...new Set(homes.values())].map(boxOf);
  const isClear = (spot: Box) => !taken.some((box) => overlaps(box, spot));
  return currents
    .flatMap((current) => {
      const [from, to] = [homes.get(current.source), homes.get(current.target)];
      const key = keyOf({ kind: "current", ...current });
      if (!from || !to || from === to || ((from.group || to.group) && !weight({ key, current }))) return [];
      return { key, current, from, to, curve: currentCurve(from.body, to.body, from.seat.radius * 1.2) };
    })
    .sort((a, b) => weight(b) - weight(a))
    .slice(0, MOST_FLOWS)
    .map((flow) => {
      const spot = (share: number) => around(along(flow.curve, share), KNOT_SIZE);
      const knot = KNOTS.find((share) => isClear(spot(share))) ?? null;
      if (knot !== null) taken.push(spot(knot));
      return { ...flow, knot };
    });
}

/** Its body and label, which leave open water between it and its neighbours. */
export function boxOf({ seat, body, pill }: Figure): Box {
  const width = Math.min(seat.width, Math.max(pill.width, seat.radius * 2.6));
  return { x: body.x - width / 2, y: seat.y, width, height: seat.height - LABEL_HEIGHT + pill.height };
}

/** The current that passes nearest to a point, if one is within a finger's reach. */
export function flowAt({ flows }: Scene, point: Point): Flow | undefined {
  let best: { flow?: Flow; gap: number } = { gap: 9 };
  for (const flow of flows) {
    const stops = Math.ceil(distance(flow.from.body, flow.to.body) / 6);
    for (let stop = 0; stop <= stops; stop++) {
      const gap = distance(along(flow.curve, stop / stops), point);
      if (gap < best.gap) best = { flow, gap };
    }
  }
  return best.flow;
}
