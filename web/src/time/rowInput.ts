import { type DOMAttributes, type RefObject, useRef, useState } from "react";
import { useConnection } from "../api/answers";
import { glide, place } from "../shell/navigation";
import { keyOf, type Selected } from "../shell/selected";
import { select } from "../shell/selection";
import { periodOver, type Row, selectedOf } from "./rows";
import { choose } from "./travel";

const DRAG_PX = 8;
const PAGE_ROWS = 10;

function indexOf(target: EventTarget | null): number | null {
  const index = target instanceof Element ? target.closest("[data-index]")?.getAttribute("data-index") : null;
  return index ? Number(index) : null;
}

/** The pointer and the keys on a list of rows. `dragged` is the period under a drag that has not ended. */
export function useRowInput(
  list: RefObject<HTMLElement | null>,
  rows: readonly Row[],
): { dragged: Selected | null; handlers: DOMAttributes<HTMLElement> } {
  const connection = useConnection();
  const [dragged, setDragged] = useState<Selected | null>(null);
  const pressed = useRef<{ index: number; y: number } | null>(null);
  const extendedFrom = useRef<number | null>(null);
  const within = (index: number) => Math.max(0, Math.min(rows.length - 1, index));

  function release() {
    pressed.current = null;
    setDragged(null);
  }

  const handlers: DOMAttributes<HTMLElement> = {
    onClick(event) {
      // The click that ends a drag goes to the list, which holds the pointer, and not to a row.
      const row = rows[indexOf(event.target) ?? -1];
      if (row && event.shiftKey) select(selectedOf(row), event);
      else if (row) choose(connection, row);
    },
    onPointerDown({ target, button, pointerType, clientY }) {
      const index = indexOf(target);
      // A finger scrolls the list, unless it starts on the spine.
      const scrolls = pointerType === "touch" && !(target as Element).closest(".time-bead");
      pressed.current = index === null || button !== 0 || scrolls ? null : { index, y: clientY };
    },
    onPointerMove({ currentTarget, clientY, pointerId, buttons }) {
      const start = pressed.current;
      if (!start || buttons === 0 || (!dragged && Math.abs(clientY - start.y) < DRAG_PX)) return;
      currentTarget.setPointerCapture(pointerId);
      const { top, height } = currentTarget.getBoundingClientRect();
      const index = within(Math.floor(((clientY - top) / height) * rows.length));
      currentTarget.children[index]?.scrollIntoView({ block: "nearest" });
      const period = periodOver(rows, within(start.index), index);
      if (!dragged || keyOf(dragged) !== keyOf(period)) setDragged(period);
    },
    onPointerUp(event) {
      if (dragged) select(dragged, event);
      release();
    },
    onPointerCancel: release,
    onKeyDown(event) {
      const index = indexOf(event.target);
      const moves: Record<string, number> = {
        ArrowUp: -1,
        ArrowDown: 1,
        PageUp: -PAGE_ROWS,
        PageDown: PAGE_ROWS,
        Home: -rows.length,
        End: rows.length,
      };
      const move = moves[event.key];
      if (index === null || move === undefined) return;
      event.preventDefault();
      const target = within(index + move);
      list.current?.children[target]?.querySelector("button")?.focus();
      const extending = event.shiftKey && place.get().selection.some(({ kind }) => kind === "period");
      extendedFrom.current = extending ? (extendedFrom.current ?? index) : event.shiftKey ? index : null;
      if (extendedFrom.current === null) return;
      glide({ selection: [periodOver(rows, within(extendedFrom.current), target)] });
    },
  };
  return { dragged, handlers };
}
