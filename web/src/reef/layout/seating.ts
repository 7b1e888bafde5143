import { keyOf } from "../../shell/selected";
import { isBusy } from "../looks";
import type { Organism } from "../readings";
import { temperament } from "../temperament";
import { type Box, clamp, distance, type Point } from "./geometry";
import { type Band, bandsFor, LABEL_HEIGHT, type Seat, seatIn } from "./lattice";
import type { Regions } from "./regions";

export const ZONES = ["LISTENING", "THINKING", "ACTING"] as const;

export interface Group {
  key: string;
  zone: Organism["zone"];
  members: Organism[];
  seat: Seat;
}

export interface Seating {
  bands: Box[];
  seated: { organism: Organism; seat: Seat }[];
  groups: Group[];
}

/** What one seating hands to the next, so that nobody moves without need. */
export interface Habits {
  /** All that were ever shown. One that is not born yet at the instant viewed has its seat kept free. */
  roster: ReadonlyMap<string, Organism>;
  /** Who sat where, for each shape that a band has had. */
  plans: ReadonlyMap<string, ReadonlyMap<string, number>>;
  /** Where each sat last, in shares of its band. */
  spots: ReadonlyMap<string, Point>;
}

export const NO_HABITS: Habits = { roster: new Map(), plans: new Map(), spots: new Map() };

const GROUP_SIZE = 24;
const BED = { least: 108, most: 300, height: 78 };

export function keyFor({ id }: { id: string }): string {
  return keyOf({ kind: "organism", id });
}

export function bodyOf({ x, y, width, height }: Seat): Point {
  return { x: x + width / 2, y: y + (height - LABEL_HEIGHT) / 2 };
}

export function seat(
  organisms: readonly Organism[],
  regions: Regions,
  chosen: ReadonlySet<string>,
  habits: Habits,
  involved?: ReadonlySet<string>,
): { seating: Seating; habits: Habits } {
  const present = new Set(organisms.map(({ id }) => id));
  const roster = new Map([...habits.roster, ...organisms.map((each) => [each.id, each] as const)]);
  const everyone = [...roster.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
  const [plans, spots] = [new Map(habits.plans), new Map(habits.spots)];

  const beds = bedsFor(everyone, regions.water);
  const water = { ...regions.water, height: regions.water.height - (beds.length > 0 ? BED.height : 0) };
  const awake = everyone.filter((each) => !beds.some(({ organism }) => organism === each));
  const zones = ZONES.map((zone) => awake.filter((each) => each.zone === zone));
  const counts = zones.map(({ length }) => length);
  const bands = bandsFor(counts, water, regions.narrow);
  const seating: Seating = { bands: bands.map(({ box }) => box), seated: beds, groups: [] };

  bands.forEach((band, index) => {
    const [zone = "THINKING", members = []] = [ZONES[index], zones[index]];
    const before = plans.get(band.shape) ?? new Map<string, number>();
    const claim = (each: Organism) =>
      (present.has(each.id)
        ? 16 * Number(chosen.has(each.id)) +
          (involved?.has(each.id) ? 8 : 0) +
          4 * Number(isBusy(each)) +
          (each.dormant ? 1.5 : 3)
        : 0) + Number(before.has(keyFor(each)));
    const { alone, shoals } = divide(members, band.seats.length, claim);
    const keys = shoals.map((_, number) => `group:${zone}:${number}`);
    keys.forEach((key, number) => {
      spots.set(key, { x: (number + 0.5) / keys.length, y: 1 });
    });
    const plan = assign([...keys, ...alone.map(keyFor)], band, before, spots);
    plans.set(band.shape, plan);
    const seatOf = (key: string) => band.seats[plan.get(key) ?? 0] as Seat;
    for (const organism of alone) seating.seated.push({ organism, seat: seatOf(keyFor(organism)) });
    keys.forEach((key, number) => {
      const here = (shoals[number] ?? []).filter(({ id }) => present.has(id));
      if (here.length > 0) seating.groups.push({ key, zone, members: here, seat: seatOf(key) });
    });
  });
  seating.seated = seating.seated.filter(({ organism }) => present.has(organism.id));
  return { seating, habits: { roster, plans, spots } };
}

/** The dormant lie in a row on the floor. Any for whom it is too short stay in their zone. */
function bedsFor(everyone: readonly Organism[], water: Box): Seating["seated"] {
  const room = water.height > 3 * BED.height ? Math.floor(water.width / BED.least) : 0;
  const sleepers = everyone.filter(({ dormant }) => dormant).slice(0, room);
  const pitch = water.width / sleepers.length;
  const [width, y] = [Math.min(pitch, BED.most), water.y + water.height - BED.height];
  return sleepers
    .sort((a, b) => ZONES.indexOf(a.zone) - ZONES.indexOf(b.zone))
    .map((organism, index) => ({
      organism,
      seat: seatIn({ x: water.x + (index + 0.5) * pitch - width / 2, y, width, height: BED.height }),
    }));
}

/** Those with the best claims sit alone. A shoal is a fixed stretch of the alphabet, less those. */
function divide(members: Organism[], seats: number, claim: (organism: Organism) => number) {
  if (members.length <= seats) return { alone: members, shoals: [] };
  const count = clamp(Math.ceil((members.length - seats) / GROUP_SIZE), 1, Math.floor(seats / 4));
  const alone = members.toSorted((a, b) => claim(b) - claim(a)).slice(0, seats - count);
  const [out, size] = [new Set(alone), Math.ceil(members.length / count)];
  const shoals = Array.from({ length: count }, (_, index) =>
    members.slice(index * size, (index + 1) * size).filter((each) => !out.has(each)),
  );
  return { alone, shoals };
}

/** Each keeps the seat that it had. The others take the free one nearest to where they were. */
function assign(keys: string[], band: Band, before: ReadonlyMap<string, number>, spots: Map<string, Point>) {
  const { box } = band;
  const places = band.seats
    .map(bodyOf)
    .map(({ x, y }) => ({ x: (x - box.x) / box.width, y: (y - box.y) / box.height }));
  const free = new Set(places.keys());
  const plan = new Map<string, number>();
  for (const key of keys.toSorted((a, b) => Number(before.has(b)) - Number(before.has(a)))) {
    const wish = spots.get(key) ?? { x: temperament(`${key} x`), y: temperament(`${key} y`) };
    const way = (index: number) => distance(places[index] as Point, wish);
    const taken = before.get(key) ?? [...free].reduce((best, next) => (way(next) < way(best) ? next : best));
    free.delete(taken);
    plan.set(key, taken);
    spots.set(key, places[taken] as Point);
  }
  return plan;
}
