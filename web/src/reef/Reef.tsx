import { lazy, type MouseEvent, Suspense, useCallback, useEffect, useRef, useState } from "react";
import { showStrata, showsStrata } from "../memory/layer";
import { useKey } from "../shell/keys";
import { go, place } from "../shell/navigation";
import { select } from "../shell/selection";
import { useSize } from "../shell/size";
import { Store, useStore } from "../shell/store";
import { Hint } from "./Hint";
import { around, type Point } from "./layout/geometry";
import type { Mark } from "./marks";
import { OpenGroup } from "./OpenGroup";
import type { Deposits, Step } from "./readings";
import { type Cast, Spotlight } from "./Spotlight";
import { flowAt } from "./scene";
import { Stage } from "./stage";
import { Twin } from "./Twin";
import { useScene } from "./useScene";
import { useSweep } from "./useSteps";
import "./reef.css";

const Ripple = lazy(() => import("./Ripple"));
const StrataBar = lazy(() => import("./StrataBar"));

// It outlives the component, so that a visit to another page does not undo the choice.
const actionsLayer = new Store(true);
const toggleActions = () => actionsLayer.set(!actionsLayer.get());

export function Reef({ skew }: { skew: number }) {
  const here = useStore(place);
  const { at, selection, trace } = here;
  const memory = showsStrata(here);
  const actions = useStore(actionsLayer);
  useKey("a", toggleActions);

  const frame = useRef<HTMLDivElement>(null);
  const backdrop = useRef<HTMLCanvasElement>(null);
  const life = useRef<HTMLCanvasElement>(null);
  const size = useSize(frame);
  const [cast, setCast] = useState<Cast | null>(null);
  const [hover, setHover] = useState<{ id: string; at?: Point } | null>(null);
  const [focus, setFocus] = useState<string | null>(null);
  const [opened, setOpened] = useState<string | null>(null);
  const [deposits, setDeposits] = useState<Deposits | null>(null);
  const view = useScene({ at, skew, size, selection, actions, cast, memory, deposits });
  const { scene, marks, selected } = view;

  const all = Object.values(marks).flat();
  const [hovered, focused] = [hover?.id, focus].map((id) => all.find((mark) => mark.id === id));
  const hinted = hovered && hover?.at ? { ...hovered, box: around(hover.at, 20) } : (hovered ?? focused);
  const group = scene.figures.find(({ key }) => key === opened)?.group;
  const span = selection.findLast((each) => each.kind === "span");
  const traceId = span?.traceId ?? trace;

  const stage = useRef<Stage>(null);
  useEffect(() => {
    if (!backdrop.current || !life.current) return;
    const made = new Stage(backdrop.current, life.current);
    stage.current = made;
    return () => made.close();
  }, []);
  useEffect(
    () => stage.current?.show(scene, { selected, cast, hovered: hover?.id, focus: focused?.box }),
    [scene, selected, cast, hover?.id, focused],
  );
  const play = useCallback((steps: Step[]) => stage.current?.play(steps), []);
  useSweep(view.sighting, play);

  /** Currents and the aurora are no boxes, so their buttons cover only a part of them. */
  const markAt = ({ nativeEvent }: MouseEvent) => {
    const point = { x: nativeEvent.offsetX, y: nativeEvent.offsetY };
    const inAurora = scene.actions?.aurora && point.y < scene.regions.stream.y;
    const key = flowAt(scene, point)?.key;
    return { point, mark: inAurora ? marks["Model calls"][0] : marks.Currents.find(({ id }) => id === key) };
  };
  const press = (mark: Mark | undefined, event: MouseEvent) => {
    setOpened(mark && !mark.target && mark.id !== opened ? mark.id : null);
    if (mark?.target) select(mark.target, event);
    else if (!mark && !event.shiftKey) go({ selection: [] });
  };

  return (
    <div className="reef" ref={frame}>
      <div
        aria-hidden="true"
        className={hover?.at && "reef-pointing"}
        onClick={(event) => press(markAt(event).mark, event)}
        onPointerMove={(event) => {
          const { mark, point } = markAt(event);
          setHover(mark && event.pointerType !== "touch" ? { id: mark.id, at: point } : null);
        }}
        onPointerLeave={() => setHover(null)}
      >
        <canvas ref={backdrop} />
        <div className="reef-glow" data-on={view.meditating} />
        <Suspense>
          {view.changes.map((step) => (
            <Ripple key={step.key} step={step} scene={scene} />
          ))}
        </Suspense>
        <canvas ref={life} />
      </div>
      {view.empty && (
        <p className="reef-empty">
          {at === null
            ? "Each agent or service that sends a trace comes to life here."
            : "Nothing lived here yet at this instant."}
        </p>
      )}
      <button
        type="button"
        className="reef-toggle"
        aria-label="Actions layer"
        aria-pressed={actions}
        aria-keyshortcuts="A"
        title="Show or hide tools, subagents and model calls (A)"
        onClick={toggleActions}
      >
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <path d="M9.2 1.5 3.5 9h3.9l-.6 5.5L12.5 7H8.6z" />
        </svg>
        {!scene.regions.narrow && "Actions"}
      </button>
      <Twin
        marks={marks}
        busy={view.busy}
        selected={selected}
        opened={opened}
        onPress={press}
        onHover={(id) => setHover(id ? { id } : null)}
        onFocus={setFocus}
      />
      <button
        type="button"
        className="reef-toggle reef-toggle-memory"
        aria-label="Memory layer"
        aria-pressed={memory}
        aria-keyshortcuts="M"
        title="Show or hide the strata of memory (M)"
        onClick={() => showStrata(!memory)}
      >
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <path d="M2 2.5h12v2H2zM2 7h12v2H2zm0 4.5h12v2H2z" />
        </svg>
        {!scene.regions.narrow && "Memory"}
      </button>
      <Suspense>{memory && <StrataBar at={at} revision={view.revision} onRead={setDeposits} />}</Suspense>
      {group && <OpenGroup key={group.key} group={group} size={size} onClose={() => setOpened(null)} />}
      {hinted && !group && <Hint mark={hinted} size={size} byKeyboard={!hovered} />}
      {traceId && (
        <Spotlight
          traceId={traceId}
          spanId={span?.spanId}
          at={at}
          revision={view.revision}
          onCast={setCast}
        />
      )}
    </div>
  );
}
