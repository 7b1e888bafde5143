import { ALL_TIERS, type Kind, kindsShown, type Tier, total } from "../../memory/kinds";
import { keyOf } from "../../shell/selected";
import type { Deposit, Deposits } from "../readings";
import type { Box, Point } from "./geometry";
import { fitLabel } from "./label";
import { FONTS, type Measure } from "./pills";

/** An entity at rest. Its box holds its dot and its label, and overlaps no other. */
export interface Grain extends Point {
  key: string;
  entity: Deposit;
  radius: number;
  label: string;
  box: Box;
}

export interface Strata {
  scope: string;
  box: Box;
  /** The room left of the lanes, where the tiers are named. */
  gutter: number;
  lanes: (Box & { kind: Kind })[];
  bands: (Box & { tier: Tier; count: number })[];
  grains: Grain[];
  /** For each cell that cannot show all: how many more it holds. */
  rests: (Box & { text: string })[];
}

export const GRAIN_FONT = FONTS.note;
/** The width of a dot's place. Its label begins there. */
export const GRAIN_PITCH = 15;
const [HEAD, FOOT, ROW] = [26, 46, 19];
const GAP = 7;
const LEAST_NAMED = 70;

export const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** Kinds run across and tiers down. A band has at least one row, and shares the others by its count. */
export function strataOf({ scope, counts, entities }: Deposits, box: Box, measure: Measure): Strata {
  const gutter = box.width < 620 ? 32 : box.width < 1000 ? 64 : 140;
  const kinds = kindsShown(counts);
  const pitch = (box.width - gutter - 4) / kinds.length;
  const lanes = kinds.map((kind, index) => {
    return { kind, x: box.x + gutter + index * pitch, y: box.y, width: pitch, height: HEAD };
  });
  const depth = box.height - HEAD - FOOT;
  const sizes = ALL_TIERS.map((tier) => total(counts, { tier }));
  const padding = Math.min(6, Math.max(0, depth / ALL_TIERS.length - ROW));
  const rows = shareRows(sizes, Math.floor((depth - padding * ALL_TIERS.length) / ROW));
  const row = (depth - padding * ALL_TIERS.length) / rows.reduce((sum, each) => sum + each);

  const strata: Strata = { scope, box, gutter, lanes, bands: [], grains: [], rests: [] };
  let y = box.y + HEAD;
  ALL_TIERS.forEach((tier, index) => {
    const height = (rows[index] ?? 1) * row + padding;
    strata.bands.push({ ...box, y, height, tier, count: sizes[index] ?? 0 });
    for (const { kind, x, width } of lanes) {
      const margin = width < LEAST_NAMED ? 0 : 4;
      const cell = {
        x: x + margin,
        y: y + padding / 2,
        width: width - 2 * margin,
        rows: rows[index] ?? 1,
        row,
      };
      const own = entities.filter((each) => each.kind === kind && each.tier === tier);
      fill(strata, cell, own, total(counts, { kind, tier }), measure);
    }
    y += height;
  });
  return strata;
}

/** By the root of the size, so that a few promoted entities keep their names beside a crowd. */
function shareRows(sizes: readonly number[], available: number): number[] {
  const rows = sizes.map(() => 1);
  for (let given = sizes.length; given < available; given++) {
    // With nothing anywhere, they take turns.
    const needs = rows.map((count, index) => Math.sqrt((sizes[index] ?? 0) + 1e-6) / (count + 0.5));
    const neediest = needs.indexOf(Math.max(...needs));
    rows[neediest] = (rows[neediest] ?? 0) + 1;
  }
  return rows;
}

interface Cell extends Point {
  width: number;
  rows: number;
  row: number;
}

/** Names as many of the weightiest as leaves room for the others' dots, but keeps most rows for names. */
function fill(strata: Strata, cell: Cell, entities: Deposit[], count: number, measure: Measure): void {
  const width = (text: string) => measure(text, GRAIN_FONT);
  const ranked = entities.toSorted((a, b) => b.weight - a.weight || byAge(a, b));
  const restText = (shown: number) => `+${compact.format(count - shown)}`;
  const attempt = (named: number, shown: number) => {
    // A crowded row of names must leave room for the count.
    const room =
      cell.width - GRAIN_PITCH - GAP - (cell.rows === 1 && shown < count ? width(restText(shown)) + 4 : 0);
    const chips = [...ranked.slice(0, named).sort(byAge), ...ranked.slice(named, shown).sort(byAge)].map(
      (entity, index) => {
        const label = index < named ? fitLabel(entity.name.replace(/\s+/g, " "), room, width) : "";
        return { entity, label, width: GRAIN_PITCH + (label ? width(label) + GAP : 0) };
      },
    );
    const rest = shown < count ? [Math.min(cell.width, width(restText(shown)) + 4)] : [];
    const boxes = flow([...chips.map((chip) => chip.width), ...rest], cell);
    return boxes && { chips, boxes };
  };

  const places = cell.rows * Math.floor(cell.width / GRAIN_PITCH);
  let shown = Math.min(ranked.length, places);
  let named = cell.width < LEAST_NAMED ? 0 : Math.min(shown, Math.floor(places / 3));
  const fewest = Math.min(named, Math.max(1, cell.rows - 1));
  let found = attempt(named, shown);
  while (!found) {
    if (named > fewest) named--;
    else named = Math.min(named, --shown);
    found = attempt(named, shown);
  }
  const { chips, boxes } = found;
  const rest = boxes[chips.length];
  if (rest) strata.rests.push({ ...rest, text: restText(shown) });
  chips.forEach(({ entity, label }, index) => {
    const box = boxes[index] as Box;
    const key = keyOf({ kind: "entity", scope: strata.scope, id: entity.id });
    const [x, y] = [box.x + GRAIN_PITCH / 2, box.y + box.height / 2];
    strata.grains.push({ key, entity, label, box, x, y, radius: 2.4 + 2.4 * entity.weight });
  });
}

/** The older first, so that a newcomer moves nobody. */
export function byAge(a: Deposit, b: Deposit): number {
  return a.firstSeenAt.localeCompare(b.firstSeenAt) || a.id.localeCompare(b.id);
}

/** Sets boxes of these widths like words on lines; null if they run over. */
function flow(widths: readonly number[], cell: Cell): Box[] | null {
  let [used, line] = [0, 0];
  const boxes = widths.map((width) => {
    if (used > 0 && used + width > cell.width) [used, line] = [0, line + 1];
    used += width;
    return { x: cell.x + used - width, y: cell.y + line * cell.row, width, height: cell.row };
  });
  return line < cell.rows ? boxes : null;
}
