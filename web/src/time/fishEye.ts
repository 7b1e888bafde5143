import { type RefObject, useEffect } from "react";

const SIGMA_PX = 55;

/** From 1 at the eye to 0 far from it. In steps, so that far rows are never touched. */
export function swellAt(distance: number): number {
  return Math.round(50 * Math.exp(-((distance / SIGMA_PX) ** 2) / 2)) / 50;
}

/**
 * Swells the rows near the pointer, or else those near the row at `anchor`.
 * Only their pictures grow: a row that moved under the pointer would be hard to hit.
 */
export function useFishEye(list: RefObject<HTMLElement | null>, anchor: number, rows: unknown): void {
  useEffect(() => {
    const element = list.current;
    if (!element || !rows) return;
    const items = [...element.children] as HTMLElement[];
    const height = items[0]?.offsetHeight ?? 0;
    const look = (eye: number) =>
      items.forEach((item, index) => {
        const swell = String(swellAt((index + 0.5) * height - eye));
        if (item.style.getPropertyValue("--swell") !== swell) item.style.setProperty("--swell", swell);
      });
    const follow = ({ clientY }: PointerEvent) => look(clientY - element.getBoundingClientRect().top);
    const rest = () => look((anchor + 0.5) * height);
    rest();
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    element.addEventListener("pointermove", follow);
    element.addEventListener("pointerleave", rest);
    return () => {
      element.removeEventListener("pointermove", follow);
      element.removeEventListener("pointerleave", rest);
    };
  }, [list, anchor, rows]);
}
