import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import type { Access } from "../access/SignedIn";
import { useAnswer } from "../api/answers";
import { Exchanged } from "./Exchanged";
import { type Exchange, exchangesOf } from "./exchanges";
import { EarlierTurns, type Thread, TURNS_A_PAGE, type Turn } from "./readings";

const NEAR_END = 40;

interface Props extends Pick<Access, "viewer"> {
  thread: Thread | undefined;
  exchanges: Exchange[];
  busy: boolean;
  /** For a thread without a turn. */
  children: ReactNode;
}

export function Conversation({ thread, exchanges, busy, viewer, children }: Props) {
  const scroll = useKeptAtEnd(`${thread?.id} ${exchanges.length}`, exchanges.length > 0);
  const writing = exchanges.some((each) => each.writing);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section className="talk-scroll" aria-label="Thread" aria-busy={busy} tabIndex={0} {...scroll}>
      {thread && <Earlier key={thread.id} thread={thread.id} later={thread.turns} viewer={viewer} />}
      {exchanges.map((exchange) => (
        <Exchanged key={exchange.key} exchange={exchange} thread={thread?.id} viewer={viewer} />
      ))}
      {thread && exchanges.length === 0 && children}
      <p className="unseen" aria-live="polite">
        {useAnnouncement(writing, exchanges.at(-1))}
      </p>
    </section>
  );
}

function Earlier({ later, ...props }: Pick<Access, "viewer"> & { thread: string; later: readonly Turn[] }) {
  const [wanted, setWanted] = useState(false);
  const [oldest] = later;
  if (!oldest || later.length < TURNS_A_PAGE) return null;
  if (wanted) return <Page {...props} before={oldest.position} />;
  return (
    <button type="button" className="plain-link" onClick={() => setWanted(true)}>
      Show earlier turns
    </button>
  );
}

function Page({ thread, before, viewer }: Pick<Access, "viewer"> & { thread: string; before: number }) {
  const turns = useAnswer(EarlierTurns, { thread, before }).data?.mind.thread.turns ?? [];
  return (
    <>
      <Earlier thread={thread} later={turns} viewer={viewer} />
      {exchangesOf(turns, []).map((exchange) => (
        <Exchanged key={exchange.key} exchange={exchange} thread={thread} viewer={viewer} />
      ))}
    </>
  );
}

/** A screen reader is told when a reply stands, and does not hear it word by word. */
function useAnnouncement(writing: boolean, last: Exchange | undefined): string {
  const [awaited, setAwaited] = useState(false);
  if (writing && !awaited) setAwaited(true);
  if (writing) return "The reply is being written.";
  return awaited && last?.reply ? "The reply is there." : "";
}

/** Follows a reply as it grows, until the reader scrolls up or opens something. A `turn` brings it back. */
function useKeptAtEnd(turn: string, filled: boolean) {
  const ref = useRef<HTMLElement>(null);
  const held = useRef({ turn, atEnd: true });
  useLayoutEffect(() => {
    if (held.current.turn !== turn) held.current = { turn, atEnd: true };
    if (ref.current && filled && held.current.atEnd) ref.current.scrollTop = ref.current.scrollHeight;
  });
  const onScroll = () => {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = ref.current ?? {};
    held.current.atEnd = scrollHeight - scrollTop - clientHeight < NEAR_END;
  };
  const onClickCapture = () => {
    held.current.atEnd = false;
  };
  return { ref, onScroll, onClickCapture };
}
