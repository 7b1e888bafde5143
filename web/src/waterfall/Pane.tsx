import {
  type CSSProperties,
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  useRef,
  useState,
} from "react";
import { useSize } from "../shell/size";
import { Store, useStore } from "../shell/store";
import { confined, type Frame, lifted, MARGIN, moved, resized } from "./frame";
import { Icon } from "./Icon";
import { Waterfall } from "./Waterfall";
import "./pane.css";

const KEY_STEP = 24;
const ARROWS: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

// Outside the component, so that it reopens where it was left. Null is docked, where it covers no creature.
const wanted = new Store<Frame | null>(null);

export default function Pane({ id, onClose }: { id: string; onClose: () => void }) {
  const bounds = useRef<HTMLDivElement>(null);
  const pane = useRef<HTMLElement>(null);
  const [collapsed, setCollapsed] = useState(false);
  const stage = useSize(bounds);
  const tall = useSize(pane).height + 2;
  const asked = useStore(wanted);
  const frame = asked && stage.width > 0 ? confined(asked, tall, stage) : (asked ?? lifted(0, tall, stage));
  const moving = useShift((x, y, grip) =>
    wanted.set(moved(asked ? frame : lifted(grip, tall, stage), { x, y }, tall, stage)),
  );
  const resizing = useShift((x, y) =>
    wanted.set(resized(frame, { width: frame.width + x, height: tall + y }, stage)),
  );
  const style = {
    "--left": `${frame.left}px`,
    "--top": `${frame.top}px`,
    "--width": `${frame.width}px`,
    "--height": frame.height === null || collapsed ? "auto" : `${frame.height}px`,
    "--margin": `${MARGIN}px`,
  } as CSSProperties;

  const head = (summary: ReactNode) => (
    <div className="waterfall-head" {...moving.pointer}>
      <button
        type="button"
        className="waterfall-tool waterfall-grip"
        aria-label="Move the waterfall with the arrow keys"
        onKeyDown={moving.onKeyDown}
      >
        <Icon name="grip" />
      </button>
      {summary}
      <button
        type="button"
        className="waterfall-tool"
        aria-label={collapsed ? "Expand the waterfall" : "Collapse the waterfall"}
        onClick={() => setCollapsed(!collapsed)}
      >
        <Icon name={collapsed ? "expand" : "collapse"} />
      </button>
      <button type="button" className="waterfall-tool" aria-label="Close the waterfall" onClick={onClose}>
        <Icon name="close" />
      </button>
    </div>
  );

  return (
    <>
      <div className="waterfall-bounds" ref={bounds} />
      <section
        className="waterfall waterfall-floating"
        aria-label="Waterfall"
        ref={pane}
        style={style}
        data-docked={asked === null}
        data-sized={frame.height !== null}
      >
        <Waterfall id={id} head={head} collapsed={collapsed} reticent />
        {asked && !collapsed && (
          <button
            type="button"
            className="waterfall-grip waterfall-corner"
            aria-label="Resize the waterfall with the arrow keys"
            onKeyDown={resizing.onKeyDown}
            {...resizing.pointer}
          >
            <Icon name="corner" />
          </button>
        )}
      </section>
    </>
  );
}

/** Handlers that shift something by a drag or an arrow key. A drag keeps the `shift` that it began with. */
function useShift(shift: (x: number, y: number, grip: number) => void) {
  const drag = useRef<((event: PointerEvent) => void) | null>(null);
  return {
    onKeyDown: (event: KeyboardEvent) => {
      const arrow = ARROWS[event.key];
      if (!arrow || event.altKey) return;
      event.preventDefault();
      shift(arrow[0] * KEY_STEP, arrow[1] * KEY_STEP, 0);
    },
    pointer: {
      onPointerDown: ({ target, currentTarget, pointerId, button, clientX, clientY }: PointerEvent) => {
        if (button !== 0 || (target as Element).closest("button:not(.waterfall-grip)")) return;
        currentTarget.setPointerCapture(pointerId);
        const grip = clientX - currentTarget.getBoundingClientRect().left;
        drag.current = (event) => shift(event.clientX - clientX, event.clientY - clientY, grip);
      },
      onPointerMove: (event: PointerEvent) => drag.current?.(event),
      onLostPointerCapture: () => {
        drag.current = null;
      },
    },
  };
}
