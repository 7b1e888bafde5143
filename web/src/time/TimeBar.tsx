import { useConnection } from "../api/answers";
import { useKey } from "../shell/keys";
import { go, place } from "../shell/navigation";
import { useStore } from "../shell/store";
import { useBearings } from "./bearings";
import { InstantField } from "./InstantField";
import { MILLISECOND, SECOND } from "./instant";
import { pause, play, playing } from "./playback";
import { type Present, useNow } from "./present";
import { Scrubber } from "./Scrubber";
import { Tense } from "./Tense";
import { Transport } from "./Transport";
import "./bar.css";

export function TimeBar({ present }: { present: Present }) {
  const connection = useConnection();
  const { at } = useStore(place);
  const now = useNow(present.skew);
  const bearings = useBearings(present);
  // Fractions of a second would only flicker while time passes.
  const passing = useStore(playing) || at === null;
  const instant = at ?? now;

  function toggle() {
    if (at === null) go({ at: Date.now() * MILLISECOND + present.skew });
    else if (playing.get()) pause();
    else play(connection, present.skew);
  }
  useKey("l", () => go({ at: null }));

  return (
    <section className="time-bar" aria-label="Time">
      <Transport live={at === null} now={now} toggle={toggle} />
      <InstantField
        value={passing ? instant - (instant % SECOND) : instant}
        onEnter={(typed) => go({ at: typed })}
      />
      <Scrubber {...bearings} beganAt={present.beganAt} now={now} toggle={toggle} />
      <Tense at={at} now={now} />
      <button
        type="button"
        className={at === null ? "button time-live" : "button primary time-live"}
        title="Back to live (L)"
        aria-label="Back to live"
        aria-keyshortcuts="L"
        disabled={at === null}
        onClick={() => go({ at: null })}
      >
        <span>Back to </span>live
      </button>
    </section>
  );
}
