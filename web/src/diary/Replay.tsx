import { useEffect, useState } from "react";
import { ask, useConnection } from "../api/answers";
import type { Connection } from "../api/connection";
import { graphql } from "../api/graphql";
import { showStrata, showsStrata } from "../memory/layer";
import { Icon } from "../plain/Icon";
import { drift, go, place } from "../shell/navigation";
import { pause } from "../time/playback";
import { replaying } from "./replaying";
import { type Stop, stopsOf } from "./stops";
import "./replay.css";

const DWELL_MS = 2500;

// Of the present: the past knows nothing of the steps to come.
const RoundQuery = graphql(`query NightRound($id: ID!) {
  mind { trace(id: $id) { spans(first: 500) { nodes { name depth kind startedAt endedAt reason statusMessage } } } }
}`);

async function stopsIn(connection: Connection, traces: readonly string[]): Promise<Stop[]> {
  const rounds = await Promise.all(traces.map((id) => ask(connection, RoundQuery, { id })));
  return rounds.flatMap((round) => stopsOf(round?.mind.trace?.spans.nodes ?? []));
}

/** A step may take milliseconds, and rounds lie hours apart. So this leaps from step to step, and rests on each. */
export default function Replay({ traces }: { traces: readonly string[] }) {
  const connection = useConnection();
  const [stops, setStops] = useState<Stop[]>();
  useEffect(() => {
    let wanted = true;
    void stopsIn(connection, traces).then(
      (found) => wanted && (found.length ? setStops(found) : replaying.set(null)),
    );
    return () => {
      wanted = false;
      replaying.set(null);
    };
  }, [connection, traces]);
  return (
    <section className="slept replay" aria-label="Replay" aria-busy={!stops}>
      <Icon name="moon" />
      {stops && <Playing stops={stops} />}
    </section>
  );
}

function Playing({ stops }: { stops: Stop[] }) {
  const [index, setIndex] = useState(0);
  const [held, setHeld] = useState(false);
  const [hadStrata] = useState(() => showsStrata(place.get()));
  const stop = stops[index];

  useEffect(() => {
    pause();
    showStrata(true);
    scrollTo(0, 0);
  }, []);
  useEffect(() => {
    if (!stop) {
      go({ at: null });
      showStrata(hadStrata, drift);
      replaying.set(null);
      return;
    }
    drift({ at: stop.at });
    // Whoever moves through time by hand has taken over.
    return place.subscribe(() => place.get().at === stop.at || replaying.set(null));
  }, [stop, hadStrata]);
  useEffect(() => {
    const timer = held ? undefined : setTimeout(() => setIndex(index + 1), DWELL_MS);
    return () => clearTimeout(timer);
  }, [index, held]);

  return (
    <>
      <p role="status">
        <b>{stop?.title}</b>{" "}
        <span className={stop?.failed ? "plain-failed" : undefined}>{stop?.outcome}</span>
      </p>
      <div className="replay-keys">
        <span className="plain-note">
          {Math.min(index + 1, stops.length)} of {stops.length}
        </span>
        <button type="button" className="button" onClick={() => setHeld(!held)}>
          {held ? "Go on" : "Hold"}
        </button>
        <button type="button" className="button" onClick={() => setIndex(index + 1)}>
          Next
        </button>
        <button type="button" className="button" onClick={() => setIndex(stops.length)}>
          Stop
        </button>
      </div>
      <progress aria-label="Replayed" value={(index + 1) / stops.length} />
    </>
  );
}
