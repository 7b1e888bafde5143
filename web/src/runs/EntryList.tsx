import { useCallback, useEffect, useLayoutEffect, useRef, useState } from "react";
import { useCalm } from "../plain/Calm";
import { Empty } from "../plain/Empty";
import { EntryRow } from "./EntryRow";
import { ConversationQuery, FAILURES, LISTED_CHARACTERS, type Page, type Reading, SHOWN } from "./entries";
import { unfolded } from "./folding";

const ENTRIES_PER_PAGE = 60;
const NEAR_END_PX = 40;

export function EntryList(reading: Reading) {
  const { run, revision, fromEnd } = reading;
  // A page is null if it could not be read.
  const [pages, setPages] = useState<(Page | null)[]>([]);
  const [wanted, setWanted] = useState(1);
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const keep = useCallback(
    (index: number, page: Page | null) =>
      setPages((all) =>
        Object.assign(beyond(page, fromEnd) ? [...all] : all.slice(0, index), { [index]: page }),
      ),
    [fromEnd],
  );
  const fold = useCallback(
    (id: string) =>
      setFolded((all) => new Set(all.has(id) ? [...all].filter((each) => each !== id) : [...all, id])),
    [],
  );

  const cursors = [null, ...pages.flatMap((page) => beyond(page, fromEnd) ?? [])];
  const loading = pages.length < Math.min(wanted, cursors.length);
  const entries = unfolded(
    (fromEnd ? pages.toReversed() : pages).flatMap((page) => page?.nodes ?? []),
    folded,
  ).filter((entry) => reading.shown !== FAILURES || entry.error !== null);
  const sought = entries.find((entry) => entry.span?.spanId === reading.span);
  const unread = cursors.length > pages.length;
  const seeking = (reading.span && !sought && !fromEnd && folded.size === 0) || entries.length === 0;
  if (seeking && unread && wanted === pages.length) setWanted(wanted + 1);
  const more = unread && pages.length > 0 && (
    <More key={pages.length} earlier={fromEnd} loading={loading} onMore={() => setWanted(pages.length + 1)} />
  );

  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(fromEnd);
  useLayoutEffect(() => {
    if (following.current && pages.length > 0) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  }, [pages]);

  return (
    <div
      className="plain-scroll runs-conversation"
      aria-busy={loading}
      ref={scroller}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        following.current = fromEnd && scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
      }}
    >
      {cursors.slice(0, wanted).map((cursor, index) => (
        <PageReader key={cursor} {...reading} index={index} cursor={cursor} onPage={keep} />
      ))}
      {fromEnd && more}
      <ol aria-label="Conversation">
        {entries.map((entry) => (
          <EntryRow
            key={entry.id}
            {...{ run, revision, entry }}
            folded={folded.has(entry.id)}
            sought={entry === sought}
            onFold={fold}
          />
        ))}
      </ol>
      {!fromEnd && more}
      {pages.length === 0 && <p className="placeholder">Loading…</p>}
      {pages.includes(null) && <p className="placeholder">The conversation could not be loaded.</p>}
      {entries.length === 0 && !unread && !pages.includes(null) && (
        <Empty title={reading.shown ? "Nothing of this kind" : "No words were recorded"}>
          {!reading.shown && <p>The spans of this run hold no messages or tool calls.</p>}
        </Empty>
      )}
    </div>
  );
}

function beyond(page: Page | null, fromEnd: boolean): string | null {
  if (!page) return null;
  const { hasNextPage, endCursor, hasPreviousPage, startCursor } = page.pageInfo;
  return (fromEnd ? hasPreviousPage && startCursor : hasNextPage && endCursor) || null;
}

interface ReaderProps extends Reading {
  index: number;
  cursor: string | null;
  onPage: (index: number, page: Page | null) => void;
}

/** Keeps one page fresh. The pages are drawn as one list, as a subagent may span several. */
function PageReader({ run, revision, trace, shown, fromEnd, index, cursor, onPage }: ReaderProps) {
  const range = fromEnd
    ? { last: ENTRIES_PER_PAGE, before: cursor }
    : { first: ENTRIES_PER_PAGE, after: cursor };
  const variables = {
    id: trace ?? run,
    oneTurn: trace !== null,
    kinds: SHOWN[shown],
    limit: LISTED_CHARACTERS,
    ...range,
  };
  const { data, busy } = useCalm(ConversationQuery, variables, revision);
  const page = (data?.run ?? data?.trace)?.conversation ?? null;
  useEffect(() => {
    if (page || !busy) onPage(index, page);
  }, [index, page, busy, onPage]);
  return null;
}

function More({ earlier, loading, onMore }: { earlier: boolean; loading: boolean; onMore: () => void }) {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (earlier || !button.current) return;
    const observer = new IntersectionObserver(([seen]) => seen?.isIntersecting && button.current?.click());
    observer.observe(button.current);
    return () => observer.disconnect();
  }, [earlier]);
  return (
    <button type="button" className="button runs-more" ref={button} onClick={onMore}>
      {loading ? "Loading…" : earlier ? "Show earlier" : "Show more"}
    </button>
  );
}
