import { useEffect } from "react";
import { useConnection } from "../api/answers";
import { useKey } from "../shell/keys";
import { useStore } from "../shell/store";
import { formatDuration, type Instant, MILLISECOND } from "./instant";
import { nextSpeed, SPEEDS } from "./pace";
import { pause, playing, skipped, speed } from "./playback";
import { step } from "./travel";

const NOTICE_MS = 4000;

const ICONS = {
  Play: "M4.5 2.5v11l9-5.5z",
  Pause: "M4 3h2.8v10H4zm5.2 0H12v10H9.2z",
  "Step back": "M10.2 3 11.4 4.2 7.6 8l3.8 3.8-1.2 1.2-5-5z",
  "Step forward": "M5.8 3 4.6 4.2 8.4 8l-3.8 3.8L5.8 13l5-5z",
  "Previous milestone": "M3.5 3.5h1.7v9H3.5zm9 0v9L6 8z",
  "Next milestone": "M10.8 3.5h1.7v9h-1.7zm-7.3 0v9L10 8z",
};

export function Transport({ live, now, toggle }: { live: boolean; now: Instant; toggle: () => void }) {
  const connection = useConnection();
  const moving = useStore(playing) || live;
  const times = useStore(speed);
  const move = (direction: 1 | -1, milestone: boolean) => step(connection, direction, now, { milestone });

  useKey(" ", toggle);
  useKey("ArrowLeft", ({ shiftKey }) => move(-1, shiftKey));
  useKey("ArrowRight", ({ shiftKey }) => move(1, shiftKey));
  useKey("-", () => speed.set(nextSpeed(times, -1)));
  useKey("+", () => speed.set(nextSpeed(times, 1)));
  useEffect(() => pause, []);

  return (
    <div className="time-transport">
      <Control name="Previous milestone" keys="Shift+ArrowLeft" act={() => move(-1, true)} />
      <Control name="Step back" keys="ArrowLeft" act={() => move(-1, false)} />
      <Control name={moving ? "Pause" : "Play"} keys="Space" act={toggle} />
      <Control name="Step forward" keys="ArrowRight" act={() => move(1, false)} idle={live} />
      <Control name="Next milestone" keys="Shift+ArrowRight" act={() => move(1, true)} idle={live} />
      <select
        aria-label="Speed"
        title="Speed of playback (− and +)"
        value={times}
        onChange={({ target }) => speed.set(Number(target.value))}
      >
        {SPEEDS.map((each) => (
          <option key={each} value={each}>
            {each}×
          </option>
        ))}
      </select>
      <Skipped />
    </div>
  );
}

interface ControlProps {
  name: keyof typeof ICONS;
  keys: string;
  act: () => void;
  /** Not `disabled`, which would drop the keyboard's focus on reaching the present. */
  idle?: boolean;
}

function Control({ name, keys, act, idle }: ControlProps) {
  const hint = keys.replace("ArrowLeft", "←").replace("ArrowRight", "→");
  return (
    <button
      type="button"
      aria-label={name}
      aria-keyshortcuts={keys}
      aria-disabled={idle}
      title={`${name} (${hint})`}
      onClick={act}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={ICONS[name]} />
      </svg>
    </button>
  );
}

function Skipped() {
  const jump = useStore(skipped);
  useEffect(() => {
    const timer = jump ? setTimeout(() => skipped.set(null), NOTICE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [jump]);
  return (
    <p className="time-skipped" role="status" aria-label="Playback">
      {jump && <span>Skipped {formatDuration(jump.length / MILLISECOND)} in which nothing happened</span>}
    </p>
  );
}
