import { useMemo, useState } from "react";
import { formatCount } from "../usage/figures";
import { excerpt, readable } from "./excerpt";

/** Recorded text, cut short: laying out megabytes at once would freeze the page. */
export function Recorded({ value, length = 1200 }: { value: unknown; length?: number }) {
  const text = useMemo(() => readable(typeof value === "string" ? value : JSON.stringify(value)), [value]);
  const [limit, setLimit] = useState(length);
  const shown = excerpt(text, limit);
  return (
    <>
      <pre>{shown.length < text.length ? `${shown}…` : shown}</pre>
      {shown.length < text.length && (
        <button type="button" className="recorded-more" onClick={() => setLimit(limit * 8)}>
          Show more ({formatCount(text.length - shown.length, "character")} left)
        </button>
      )}
    </>
  );
}

export function Attributes({ value }: { value: object }) {
  return (
    <dl className="attributes">
      {Object.entries(value).map(([key, item]) => (
        <div key={key}>
          <dt>{key}</dt>
          <dd>
            <Recorded value={item} length={200} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
