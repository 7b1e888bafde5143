import { temperament } from "../temperament";
import { type Box, clamp } from "./geometry";

/** The room of one organism: its body above, and its label below. No two overlap. */
export interface Seat extends Box {
  radius: number;
}

export interface Band {
  box: Box;
  /** The same for as long as the seats keep their arrangement, whatever their size. */
  shape: string;
  seats: Seat[];
}

export const LABEL_HEIGHT = 32;
const LARGEST = { width: 250, height: 230 };

export function seatIn(box: Box): Seat {
  return { ...box, radius: Math.min(box.width * 0.27, (box.height - LABEL_HEIGHT) * 0.375) };
}

/** A band for each count, with the largest seats that hold everyone, or else as many of the smallest as fit. */
export function bandsFor(counts: readonly number[], water: Box, narrow: boolean): Band[] {
  // As above a docked waterfall, or the strata.
  const short = water.height < 340;
  const smallest = narrow
    ? { width: 82, height: 68 }
    : short
      ? { width: 92, height: 68 }
      : { width: 106, height: 86 };
  const grid = (roominess: number) => {
    const fitting = (side: "width" | "height") =>
      Math.floor(water[side] / (smallest[side] + (LARGEST[side] - smallest[side]) * roominess));
    const [across, down] = [Math.max(counts.length, fitting("width")), Math.max(1, fitting("height"))];
    const needed = counts.reduce((sum, count) => sum + Math.max(1, Math.ceil(count / down)), 0);
    return { across, down, holdsAll: needed <= across };
  };
  const grids = Array.from({ length: 21 }, (_, step) => grid(1 - step / 20));
  const { across, down } = grids.find(({ holdsAll }) => holdsAll) ?? grid(narrow || short ? 0 : 0.1);

  const columns = shareColumns(counts, across, down);
  const rows = counts.map((count, zone) => Math.min(down, Math.ceil(count / (columns[zone] ?? 1))));
  const pitch = water.width / across;
  // A half row is given up to set neighbouring columns off against each other, where that costs little.
  const tallest = Math.max(1, ...rows);
  const staggered = water.height / (tallest + 0.4);
  const height = Math.min(
    LARGEST.height * 0.8,
    staggered >= smallest.height ? staggered : water.height / tallest,
  );
  const size = { width: Math.min(pitch, Math.max(132, pitch * 0.8), 220), height };

  let x = water.x;
  return counts.map((count, zone) => {
    const box = { ...water, x, width: (columns[zone] ?? 1) * pitch };
    x += box.width;
    const deep = rows[zone] ?? 0;
    const wide = Math.min(columns[zone] ?? 1, Math.ceil(count / Math.max(1, deep)));
    return { box, shape: `${zone} ${wide} ${deep}`, seats: seatsIn(box, wide, deep, size, zone) };
  });
}

/** Each column goes to the zone that is most crowded without it. Spare ones keep the zones alike in width. */
function shareColumns(counts: readonly number[], across: number, down: number): number[] {
  const columns = counts.map(() => 1);
  for (let given = counts.length; given < across; given++) {
    const needs = counts.map((count, zone) => {
      const has = columns[zone] ?? 1;
      return count > has * down ? 1000 + count / has : (count + 3) / (has + 0.5);
    });
    const neediest = needs.indexOf(Math.max(...needs));
    columns[neediest] = (columns[neediest] ?? 1) + 1;
  }
  return columns;
}

function seatsIn(
  band: Box,
  columns: number,
  rows: number,
  size: Pick<Box, "width" | "height">,
  zone: number,
) {
  const stagger = columns > 1 ? clamp(band.height / size.height - rows, 0, 0.4) : 0;
  const [across, down] = [band.width / columns, band.height / (rows + stagger)];
  return Array.from({ length: columns * rows }, (_, index) => {
    const [column, row] = [index % columns, Math.floor(index / columns)];
    // Spare room is spent unevenly, so that a row does not look like a shelf.
    const stray = (spare: number, way: string) =>
      spare / 2 + Math.min(spare, 110) * (temperament(`${zone} ${column} ${row} ${way}`) - 0.5);
    return seatIn({
      ...size,
      x: band.x + column * across + stray(across - size.width, "across"),
      y: band.y + (row + (column % 2) * stagger) * down + stray(down - size.height, "down"),
    });
  });
}
