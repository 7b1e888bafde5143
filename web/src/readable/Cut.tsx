import { Fragment, type ReactNode, useState } from "react";
import { formatCount } from "../usage/figures";
import { excerpt } from "./text";

const CHARACTERS = 1500;
const LINES = 24;

/** Text cut short: laying out megabytes at once would freeze the page. */
export function Cut({ text, children }: { text: string; children: (shown: string) => ReactNode }) {
  const [scale, setScale] = useState(1);
  const start = excerpt(text, CHARACTERS * scale)
    .split("\n", LINES * scale)
    .join("\n");
  const left = text.length - start.length;
  if (left < 80) return children(text);
  return (
    <>
      {children(`${start}…`)}
      <button type="button" className="readable-more" onClick={() => setScale(scale * 8)}>
        Show more ({formatCount(left, "character")} left)
      </button>
    </>
  );
}

export function Some<Item>(props: { items: Item[]; noun: string; children: (item: Item) => ReactNode }) {
  const [limit, setLimit] = useState(30);
  const left = props.items.length - limit;
  return (
    <>
      {props.items.slice(0, limit).map((item, position) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: parts of a recorded text have only their position
        <Fragment key={position}>{props.children(item)}</Fragment>
      ))}
      {left > 0 && (
        <button type="button" className="readable-more" onClick={() => setLimit(limit * 8)}>
          Show more ({formatCount(left, props.noun)} left)
        </button>
      )}
    </>
  );
}
