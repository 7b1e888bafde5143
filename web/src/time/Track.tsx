import { type CSSProperties, memo, useRef } from "react";
import type { Selected } from "../shell/selected";
import { useSize } from "../shell/size";
import { SECOND } from "./instant";
import type { Listing } from "./listing";
import { fractionAt, overlap, type Stretch, ticks } from "./stretch";

const TICK_WIDTH = 64;
// For labels with fractions of a second.
const FINE_TICK_WIDTH = 96;

interface Props extends Stretch {
  listing: Listing;
  selection: readonly Selected[];
}

/** The picture behind the slider: round times, the heat of the navigator's rows, and any selected period. */
export const Track = memo(function Track({ from, to, listing, selection }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const { width } = useSize(element);
  const stretch = { from, to };
  const x = (instant: number) => fractionAt(stretch, instant) * width;
  const over = (part: Stretch) => ({ left: x(part.from), width: x(part.to) - x(part.from) });
  const room = to - from < 20 * SECOND ? FINE_TICK_WIDTH : TICK_WIDTH;
  const rows = listing.stale ? [] : listing.rows;
  const [first, last] = [rows[0], rows.at(-1)];

  return (
    <div className="time-track" ref={element} aria-hidden="true">
      {first && listing.hasEarlier && <div className="time-unread" style={over({ from, to: first.from })} />}
      {last && listing.hasLater && <div className="time-unread" style={over({ from: last.from, to })} />}
      {rows
        .filter((row) => overlap(row, stretch))
        .map((row) => (
          <div
            key={row.id}
            className="time-heat"
            data-failed={row.errors > 0}
            style={{ ...over(row), "--heat": row.heat } as CSSProperties}
          />
        ))}
      {selection
        .filter((selected) => selected.kind === "period")
        .filter((period) => overlap(period, stretch))
        .map((period) => (
          <div key={`${period.from} ${period.to}`} className="time-period" style={over(period)} />
        ))}
      {ticks(stretch, Math.floor(width / room))
        .filter(({ at }) => x(at) > room / 3 && x(at) < width - room / 3)
        .map(({ at, label }) => (
          <span key={at} className="time-tick" style={{ left: x(at) }}>
            {label}
          </span>
        ))}
    </div>
  );
});
