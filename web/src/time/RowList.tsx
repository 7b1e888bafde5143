import { useLayoutEffect, useRef, useState } from "react";
import { place } from "../shell/navigation";
import { useSize } from "../shell/size";
import { useStore } from "../shell/store";
import type { Bearings } from "./bearings";
import { useFishEye } from "./fishEye";
import type { Instant } from "./instant";
import { useLocated } from "./located";
import { RowButton } from "./RowButton";
import { useRowInput } from "./rowInput";
import { hereIn, markOf, type Row } from "./rows";
import { BELOW } from "./scope";

const LISTS = {
  YEAR: "Years",
  MONTH: "Months",
  DAY: "Days",
  HOUR: "Hours",
  MILESTONE: "Milestones",
  MICRO_STEP: "Micro-steps",
};

const MARGIN_PX = 60;

export function RowList({
  scope,
  listing,
  instant,
}: Pick<Bearings, "scope" | "listing"> & { instant: Instant }) {
  const { rows, stale, empty, hasEarlier, hasLater, turnTo } = listing;
  const { at, selection } = useStore(place);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<HTMLOListElement>(null);
  const { dragged, handlers } = useRowInput(list, rows);
  const located = useLocated(selection, rows);
  const here = hereIn(rows, instant, selection);
  const nearest = Math.max(0, here.index);
  const where = here.index < 0 ? "before" : here.inside ? "inside" : "after";
  useFishEye(list, nearest, rows);

  // The mark is kept in view; after leafing through a long list, the row where the pages meet is.
  const [leafed, setLeafed] = useState<{ id: string; at: Instant | null } | null>(null);
  const seam = leafed?.at === at ? rows.findIndex(({ id }) => id === leafed.id) : -1;
  const anchor = seam < 0 ? nearest : seam;
  const anchorId = rows[anchor]?.id;
  const { height } = useSize(scroller);
  useLayoutEffect(() => {
    const [view, item] = [scroller.current, list.current?.children[anchor] as HTMLElement | undefined];
    if (!view || !item || !anchorId || height === 0) return;
    // Not scrollIntoView, which would also scroll a narrow page down to the navigator.
    const lowest = item.offsetTop + item.offsetHeight + MARGIN_PX - height;
    view.scrollTop = Math.max(lowest, Math.min(view.scrollTop, item.offsetTop - MARGIN_PX));
  }, [anchor, anchorId, height]);

  // Drilling removes the button that was pressed, and the keyboard should not lose its place.
  const focused = useRef<Element | null>(null);
  useLayoutEffect(() => {
    if (focused.current?.isConnected !== false || stale) return;
    focused.current = null;
    if (document.activeElement !== document.body) return;
    list.current?.children[anchor]?.querySelector("button")?.focus({ preventScroll: true });
  });

  function leaf(label: string, edge: Row | undefined) {
    const turn = () => {
      if (!edge) return;
      setLeafed({ id: edge.id, at });
      turnTo(edge.from);
    };
    return (
      <button type="button" className="button time-leaf" onClick={turn}>
        {label}
      </button>
    );
  }

  return (
    <div
      className="time-rows"
      ref={scroller}
      aria-busy={stale}
      onFocusCapture={({ target }) => {
        focused.current = target;
      }}
      onBlurCapture={({ target }) =>
        // Only later does it show whether the button was left or removed.
        setTimeout(() => {
          if (target.isConnected && focused.current === target) focused.current = null;
        })
      }
    >
      {hasEarlier && leaf("Earlier", rows[0])}
      <ol ref={list} aria-label={LISTS[rows[0]?.level ?? BELOW[scope.level]]} {...handlers}>
        {rows.map((row, index) => (
          <RowButton
            key={row.id}
            row={row}
            index={index}
            here={index === nearest && !stale ? where : undefined}
            ahead={row.from > instant}
            mark={markOf(row, dragged ? [dragged] : selection, located)}
            tabStop={index === anchor}
          />
        ))}
      </ol>
      {hasLater && leaf("Later", rows.at(-1))}
      {empty && (
        <p className="placeholder">
          Nothing was recorded in this {scope.level === "ALL" ? "workspace" : scope.level.toLowerCase()}.
        </p>
      )}
    </div>
  );
}
