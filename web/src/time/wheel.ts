import { type RefObject, useEffect, useRef } from "react";

export const STEP_PX = 80;
// For WheelEvent's three modes: pixels, lines and pages.
const PX_PER_UNIT = [1, STEP_PX / 3, 5 * STEP_PX];
const NARROW = "(max-width: 860px)";

type Turn = Pick<WheelEvent, "deltaX" | "deltaY" | "deltaMode" | "shiftKey" | "ctrlKey">;

/** How far a turn of the wheel travels in time, in pixels. 0 leaves it to the browser. */
export function pixelsOf(
  { deltaMode, deltaX, deltaY, shiftKey, ctrlKey }: Turn,
  pageScrolls: boolean,
): number {
  if (ctrlKey) return 0;
  const sideways = Math.abs(deltaX) > Math.abs(deltaY);
  if (pageScrolls && !sideways && !shiftKey) return 0;
  return (sideways ? deltaX : deltaY) * (PX_PER_UNIT[deltaMode] ?? 1);
}

/** Gathers a trackpad's small turns into steps. One notch of a mouse is one step, however far it claims to go. */
export class Ratchet {
  private gathered = 0;

  turn(pixels: number): 1 | 0 | -1 {
    this.gathered = this.gathered * pixels < 0 ? pixels : this.gathered + pixels;
    if (Math.abs(this.gathered) < STEP_PX) return 0;
    this.gathered = 0;
    return pixels > 0 ? 1 : -1;
  }
}

export function useWheel(element: RefObject<HTMLElement | null>, travel: (pixels: number) => void): void {
  const latest = useRef(travel);
  latest.current = travel;
  useEffect(() => {
    const target = element.current;
    const listen = (event: WheelEvent) => {
      const pixels = event.defaultPrevented ? 0 : pixelsOf(event, matchMedia(NARROW).matches);
      if (pixels === 0) return;
      event.preventDefault();
      latest.current(pixels);
    };
    // React's own wheel listeners are passive, and could not keep the page still.
    target?.addEventListener("wheel", listen, { passive: false });
    return () => target?.removeEventListener("wheel", listen);
  }, [element]);
}
