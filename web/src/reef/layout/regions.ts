import type { Size } from "../../shell/size";
import { type Box, clamp } from "./geometry";

/** The parts of the canvas. None overlaps another, so neither does what is laid out in them. */
export interface Regions extends Size {
  narrow: boolean;
  topEdge: Box;
  stream: Box;
  voyages: Box;
  leftEdge: Box;
  titles: Box;
  water: Box;
  deep: Box;
  /** Null while memory is not shown. */
  strata: Box | null;
}

/** The same with the actions layer on or off, so that its key moves nothing. */
export function regionsOf({ width, height }: Size, memory = false): Regions {
  const narrow = width < 620;
  const [rail, margin, toggle] = narrow ? [52, 4, 46] : [72, 14, 108];
  const bed = height - (memory ? Math.round(clamp(height * 0.34, 132, 420)) : 0);
  const [top, floor] = [148, bed - (narrow || memory ? 40 : 52)];
  const inner = { x: rail, width: width - rail - margin };
  return {
    width,
    height,
    narrow,
    topEdge: { x: margin, y: 4, width: width - margin - toggle, height: 48 },
    stream: { x: 10, y: 56, width: width - 20, height: 40 },
    voyages: { x: 10, y: 100, width: width - 20, height: 28 },
    titles: { ...inner, y: 130, height: 18 },
    leftEdge: { x: 0, y: top, width: rail, height: floor - top },
    water: { ...inner, y: top, height: floor - top },
    deep: { x: 0, y: floor, width, height: bed - floor },
    strata: memory ? { x: 0, y: bed, width, height: height - bed } : null,
  };
}
