import { useState } from "react";
import { formatCount } from "../usage/figures";

export interface Pages {
  after: string | null;
  index: number;
  back(): void;
  forward(cursor: string): void;
}

/** The cursors that led to the page in view. They are forgotten when `subject` changes. */
export function usePages(subject: string): Pages {
  const [trail, setTrail] = useState({ subject, cursors: [] as string[] });
  if (trail.subject !== subject) setTrail({ subject, cursors: [] });
  const { cursors } = trail;
  return {
    after: cursors.at(-1) ?? null,
    index: cursors.length,
    back: () => setTrail({ subject, cursors: cursors.slice(0, -1) }),
    forward: (cursor) => {
      // A second click before the next page has arrived brings the same cursor.
      if (cursor !== cursors.at(-1)) setTrail({ subject, cursors: [...cursors, cursor] });
    },
  };
}

interface Props {
  pages: Pages;
  size: number;
  noun: string;
  labels: [back: string, forward: string];
  page: {
    nodes: readonly unknown[];
    totalCount?: number | string;
    pageInfo: { hasNextPage: boolean; endCursor: string | null };
  };
}

export function Pager({ pages, size, noun, labels, page: { nodes, totalCount, pageInfo } }: Props) {
  const next = pageInfo.hasNextPage ? pageInfo.endCursor : null;
  const last = pages.index * size + nodes.length;
  if (pages.index === 0 && !next) return <footer className="pager">{formatCount(last, noun)}</footer>;
  const first = Math.min(last, pages.index * size + 1);
  const total = totalCount ?? (next ? null : last);
  return (
    <footer className="pager">
      <span>
        {formatCount(first)}–{formatCount(last)}
        {total !== null && ` of ${formatCount(Number(total), noun)}`}
      </span>
      <button type="button" className="button" disabled={pages.index === 0} onClick={pages.back}>
        {labels[0]}
      </button>
      <button type="button" className="button" disabled={!next} onClick={() => next && pages.forward(next)}>
        {labels[1]}
      </button>
    </footer>
  );
}
