import { useEffect, useState } from "react";
import { ask, useConnection } from "../api/answers";
import { graphql } from "../api/graphql";
import { glide, go } from "../shell/navigation";
import { InstantField } from "./InstantField";
import { fromIso, type Instant, SECOND, toLocalText } from "./instant";
import { type Present, useNow } from "./present";
import { around, contains, fractionAt, instantAt, type Stretch, wholeHistory, zoom } from "./stretch";
import { Track } from "./Track";
import "./time.css";

const ExtentQuery = graphql(`
  query Extent($id: ID!) {
    mind { at trace(id: $id) { startedAt endedAt } }
  }
`);

const STEPS = 1000;
const ZOOM = 4;

export function Scrubber({
  at,
  present,
  trace,
}: {
  at: Instant | null;
  present: Present;
  trace: string | null;
}) {
  const connection = useConnection();
  const now = useNow(present.skew);
  const [closeUp, setCloseUp] = useState<Stretch | null>(null);
  // Going live, Back or a typed instant can leave the close-up behind.
  const zoomed = closeUp && at !== null && contains(closeUp, at) ? closeUp : null;
  const whole = wholeHistory(present.beganAt, now);
  const stretch = zoomed ?? whole;

  useEffect(() => {
    if (at === null) setCloseUp(null);
  }, [at]);
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const typing = (event.target as Element).matches("input:not([type=range]), select, textarea");
      const modified = event.ctrlKey || event.metaKey || event.altKey;
      if (event.key.toLowerCase() === "l" && !typing && !modified) go({ at: null });
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  function scrub(step: number) {
    glide({ at: step === STEPS && !zoomed ? null : instantAt(stretch, step / STEPS) });
  }

  function scale(factor: number) {
    setCloseUp(zoom(stretch, at ?? now, factor, whole));
    go({ at: at ?? now });
  }

  async function zoomToTrace(id: string) {
    // Asked of the present, since a trace seen mid-way does not yet know its end.
    const mind = (await ask(connection, ExtentQuery, { id }))?.mind;
    if (!mind?.trace) return;
    const padded = around(fromIso(mind.trace.startedAt), fromIso(mind.trace.endedAt ?? mind.at));
    const extent = { from: padded.from, to: mind.trace.endedAt ? padded.to : fromIso(mind.at) };
    setCloseUp(extent);
    go({ trace: id, at: at !== null && contains(extent, at) ? at : extent.to });
  }

  return (
    <section className="scrubber" aria-label="Time">
      <InstantField value={at ?? now - (now % SECOND)} onEnter={(typed) => go({ at: typed })} />
      <div className="scrubber-slider">
        <Track stretch={stretch} until={zoomed?.to ?? null} at={at ?? now} selected={trace} />
        <input
          type="range"
          aria-label="Scrubber"
          aria-valuetext={at === null ? "Live" : toLocalText(at)}
          max={STEPS}
          value={Math.round(fractionAt(stretch, at ?? now) * STEPS)}
          onChange={(event) => scrub(event.target.valueAsNumber)}
        />
      </div>
      <div className="scrubber-zoom">
        <button
          type="button"
          className="button"
          aria-label="Zoom out"
          title="Zoom out"
          disabled={!zoomed}
          onClick={() => scale(ZOOM)}
        >
          −
        </button>
        <button
          type="button"
          className="button"
          aria-label="Zoom in"
          title="Zoom in"
          onClick={() => scale(1 / ZOOM)}
        >
          +
        </button>
        <button
          type="button"
          className="button"
          disabled={!trace}
          onClick={() => trace && zoomToTrace(trace)}
        >
          Zoom to trace
        </button>
        <button type="button" className="button" disabled={!zoomed} onClick={() => setCloseUp(null)}>
          All time
        </button>
      </div>
      <button
        type="button"
        className={at === null ? "button scrubber-live" : "button primary scrubber-live"}
        title="Key: L"
        aria-keyshortcuts="L"
        disabled={at === null}
        onClick={() => go({ at: null })}
      >
        Back to live
      </button>
    </section>
  );
}
