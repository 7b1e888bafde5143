import type { KeyboardEvent } from "react";
import { glide, go, place } from "../shell/navigation";
import { useStore } from "../shell/store";
import type { Bearings } from "./bearings";
import { drill } from "./drill";
import { type Instant, SECOND, toLocalText } from "./instant";
import { CALENDAR, extentOf, periodAt } from "./scope";
import { fractionAt, instantAt } from "./stretch";
import { Track } from "./Track";
import "./scrubber.css";

const STEPS = 1000;
const RANGES = { ALL: "All time", YEAR: "Year", MONTH: "Month", DAY: "Day", HOUR: "Hour" };

interface Props extends Bearings {
  beganAt: Instant | null;
  now: Instant;
  toggle: () => void;
}

/** A slider over what the navigator has drilled into, and the choice of that level for pages without one. */
export function Scrubber({ scope, listing, latest, beganAt, now, toggle }: Props) {
  const { at, selection } = useStore(place);
  const stretch = extentOf(scope, beganAt, now);

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // The page's own keys keep out of every input, but nothing is typed into this one.
    if (event.key === "Home") go({ at: (beganAt ?? now) - SECOND });
    else if (event.key === "End" || event.key.toLowerCase() === "l") go({ at: null });
    else if (event.key === " ") toggle();
    else return;
    event.preventDefault();
  }

  return (
    <>
      <div className="time-slider">
        <Track from={stretch.from} to={stretch.to} listing={listing} selection={selection} />
        <input
          type="range"
          aria-label="Scrubber"
          aria-valuetext={at === null ? "Live" : toLocalText(at)}
          max={STEPS}
          value={Math.round(fractionAt(stretch, at ?? now) * STEPS)}
          onKeyDown={onKeyDown}
          onChange={({ target: { valueAsNumber: step } }) =>
            glide({ at: step === STEPS && stretch.to === now ? null : instantAt(stretch, step / STEPS) })
          }
        />
      </div>
      <select
        className="time-range"
        aria-label="Range of the scrubber"
        title="Range of the scrubber"
        value={scope.level}
        onChange={({ target }) => {
          const level = CALENDAR.find((each) => each === target.value);
          if (level) drill(periodAt(level, at ?? latest ?? now));
        }}
      >
        {CALENDAR.map((level) => (
          <option key={level} value={level}>
            {RANGES[level]}
          </option>
        ))}
        {scope.level === "MILESTONE" && <option value="MILESTONE">Milestone</option>}
      </select>
    </>
  );
}
