import type { Size } from "../shell/size";
import { type Organism, temperament } from "./organism";

export interface Box extends Size {
  x: number;
  y: number;
}

/** The room of one organism. Its body and labels stay inside, which is why labels cannot overlap. */
export interface Cell extends Box {
  organism: Organism;
  radius: number;
  /** Lines of text under the body: name and state, and the metric where there is room. */
  lines: number;
}

export interface Band extends Box {
  zone: Organism["zone"];
  /** How many of its organisms there is no room for. */
  hidden: number;
}

export interface Layout extends Size {
  bands: Band[];
  cells: Cell[];
}

const ZONES = ["LISTENING", "THINKING", "ACTING"] as const;
const TOP = 32;
const BOTTOM = 38;
export const LINE_HEIGHT = 16;
const SMALLEST = { width: 96, height: 70 };
const LARGEST = { width: 230, height: 186 };
const NARROWEST_BAND = 98;

export function layOut(organisms: readonly Organism[], { width, height }: Size): Layout {
  const groups = ZONES.map((zone) => ({ zone, members: organisms.filter((it) => it.zone === zone) }));
  const room = Math.max(0, height - TOP - BOTTOM);
  const widths = shareWidth(
    groups.map(({ members }) => members.length),
    width,
  );
  const layout: Layout = { width, height, bands: [], cells: [] };
  let x = 0;
  groups.forEach(({ zone, members }, index) => {
    const band = { x, y: TOP, width: widths[index] ?? 0, height: room };
    const cells = fill(band, members);
    layout.bands.push({ ...band, zone, hidden: members.length - cells.length });
    layout.cells.push(...cells);
    x += band.width;
  });
  return layout;
}

/** Fixed shares while everyone has a generous place, so that the zones stand still; by need after that. */
function shareWidth(counts: number[], width: number): number[] {
  const usual = [0.28, 0.44, 0.28].map((share) => share * width);
  if (usual.every((band, index) => (counts[index] ?? 0) <= Math.max(1, band / 180))) return usual;
  const total = counts.reduce((sum, count) => sum + count, 0);
  const least = Math.min(width / counts.length, Math.max(NARROWEST_BAND, width / 8));
  return counts.map((count) => least + ((width - least * counts.length) * count) / total);
}

function fill(band: Box, members: readonly Organism[]): Cell[] {
  const mostColumns = Math.floor(band.width / SMALLEST.width);
  const mostRows = Math.floor(band.height / SMALLEST.height);
  const shown = members
    .toSorted(byLiveliness)
    .slice(0, mostColumns * mostRows)
    .sort((a, b) => a.name.localeCompare(b.name) || a.id.localeCompare(b.id));
  if (shown.length === 0) return [];

  const columns = bestColumns(band, shown.length, mostColumns, mostRows);
  const rows = Math.ceil(shown.length / columns);
  const rowHeight = band.height / rows;
  const height = Math.min(LARGEST.height, rowHeight);
  return shown.map((organism, index) => {
    const row = Math.floor(index / columns);
    const slot = band.width / Math.min(columns, shown.length - row * columns);
    const width = Math.min(LARGEST.width, slot);
    const lines = width >= 130 && height >= 130 ? 3 : 2;
    return {
      organism,
      x: band.x + (index % columns) * slot + (slot - width) / 2,
      // Spare height is spent unevenly, so that a row does not look like a shelf.
      y: band.y + row * rowHeight + (rowHeight - height) * temperament(organism.id),
      width,
      height,
      lines,
      radius: Math.min(width * 0.23, (height - lines * LINE_HEIGHT) * 0.31),
    };
  });
}

/** The grid whose cells come closest to the largest size in their tighter direction. */
function bestColumns(band: Box, count: number, mostColumns: number, mostRows: number): number {
  let best = { columns: mostColumns, fit: 0 };
  for (let columns = Math.ceil(count / mostRows); columns <= Math.min(count, mostColumns); columns++) {
    const rows = Math.ceil(count / columns);
    const fit = Math.min(band.width / columns / LARGEST.width, band.height / rows / LARGEST.height);
    if (fit > best.fit) best = { columns, fit };
  }
  return best.columns;
}

function byLiveliness(a: Organism, b: Organism): number {
  const idle = Number(a.state === "IDLE") - Number(b.state === "IDLE");
  return idle || (b.lastActiveAt ?? "").localeCompare(a.lastActiveAt ?? "") || a.id.localeCompare(b.id);
}
