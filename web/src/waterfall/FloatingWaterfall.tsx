import { lazy, Suspense, useEffect, useRef, useState } from "react";
import { ask, useConnection } from "../api/answers";
import { graphql } from "../api/graphql";
import { useKey } from "../shell/keys";
import { drift, go, place } from "../shell/navigation";
import type { Place } from "../shell/place";
import { useStore } from "../shell/store";
import { toIso } from "../time/instant";
import { Icon } from "./Icon";
import "./opener.css";

const NOTICE_MS = 3000;

const Pane = lazy(() => import("./Pane"));

const Newest = graphql(`
  query NewestTrace($at: DateTime) { mind(at: $at) { traces(first: 1) { nodes { id } } } }
`);

const lastShown = new Map<string | null, string>();

export function FloatingWaterfall() {
  const { trace, workspace } = useStore(place);
  const connection = useConnection();
  const opener = useRef<HTMLButtonElement>(null);
  const [none, setNone] = useState(false);
  useEffect(() => {
    if (trace) lastShown.set(workspace, trace);
  }, [trace, workspace]);
  useEffect(followSelection, []);

  const close = () => {
    if (document.activeElement?.closest(".waterfall-floating")) opener.current?.focus();
    go({ trace: null });
  };
  const open = async () => {
    const { at } = place.get();
    const id =
      selectedTrace(place.get()) ??
      lastShown.get(workspace) ??
      (await ask(connection, Newest, { at: at === null ? null : toIso(at) }))?.mind.traces.nodes[0]?.id;
    setNone(!id);
    if (!id) setTimeout(() => setNone(false), NOTICE_MS);
    else if (place.get().workspace === workspace) go({ trace: id });
  };
  const toggle = trace ? close : open;
  useKey("w", toggle);

  return (
    <>
      <button
        type="button"
        className="waterfall-opener"
        ref={opener}
        title="Show or hide the waterfall (W)"
        aria-keyshortcuts="W"
        aria-pressed={trace !== null}
        onClick={toggle}
      >
        <Icon name="bars" />
        <span aria-live="polite">{none ? "No trace" : "Waterfall"}</span>
      </button>
      <Suspense>{trace && <Pane id={trace} onClose={close} />}</Suspense>
    </>
  );
}

function selectedTrace({ selection }: Place): string | undefined {
  return selection.flatMap((each) => (each.kind === "span" ? each.traceId : [])).at(-1);
}

/** An open waterfall turns to the trace of a span that is selected elsewhere. */
function followSelection(): () => void {
  let before = place.get();
  return place.subscribe(() => {
    const [was, now] = [before, place.get()];
    before = now;
    const trace = selectedTrace(now);
    if (!trace || !now.trace || now.trace !== was.trace || [now.trace, selectedTrace(was)].includes(trace))
      return;
    // Part of the same step, or Back would have to be pressed twice.
    drift({ trace });
  });
}
