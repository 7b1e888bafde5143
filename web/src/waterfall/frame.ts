import type { Size } from "../shell/size";

/** Where the floating waterfall lies on the stage. Until it is resized, it is as tall as its rows. */
export interface Frame {
  left: number;
  top: number;
  width: number;
  height: number | null;
}

export const MARGIN = 12;
const WIDTH = 680;
const LEAST = { width: 360, height: 200 };

function between(least: number, value: number, most: number): number {
  return Math.max(Math.min(least, most), Math.min(value, most));
}

/** Wholly inside the stage. `tall` is its height on screen. */
export function confined(frame: Frame, tall: number, stage: Size): Frame {
  const width = Math.min(frame.width, stage.width - 2 * MARGIN);
  return {
    left: between(MARGIN, frame.left, stage.width - MARGIN - width),
    top: Math.max(MARGIN, Math.min(frame.top, stage.height - MARGIN - tall)),
    width,
    height: frame.height,
  };
}

/** As it leaves the dock, held `grip` pixels from the stage's left edge. */
export function lifted(grip: number, tall: number, stage: Size): Frame {
  return { left: Math.max(MARGIN, grip - WIDTH / 2), top: stage.height - tall, width: WIDTH, height: null };
}

/** Null if it is pushed against the foot of the stage, which docks it. */
export function moved(frame: Frame, by: { x: number; y: number }, tall: number, stage: Size): Frame | null {
  const [left, top] = [frame.left + by.x, frame.top + by.y];
  return top + tall > stage.height - MARGIN / 2 ? null : confined({ ...frame, left, top }, tall, stage);
}

export function resized(frame: Frame, to: Size, stage: Size): Frame {
  return {
    ...frame,
    width: between(LEAST.width, to.width, stage.width - MARGIN - frame.left),
    height: between(LEAST.height, to.height, stage.height - MARGIN - frame.top),
  };
}
