import { print } from "@0no-co/graphql.web";
import type { TadaDocumentNode } from "gql.tada";
import { createContext, type ReactNode, useContext, useEffect, useMemo, useRef, useState } from "react";
import { useAnswer, useConnection } from "../api/answers";
import { Feed } from "../api/feed";
import { graphql, type ResultOf } from "../api/graphql";
import { place } from "../shell/navigation";
import { type Instant, toIso } from "../time/instant";
import { Pace } from "./pace";
import "./plain.css";

const SCRUB_PAUSE_MS = 700;
const REST_FACTOR = 2;

const LogPosition = graphql("subscription LogPosition { mind { position } }");

interface Moment {
  at: Instant | null;
  /** The last position of the log that was heard of; 0 if none could be. */
  position: number;
}

const MomentContext = createContext<Moment>({ at: null, position: 0 });

export const useMoment = (): Moment => useContext(MomentContext);

/** Lets the costly queries inside it follow the log and the instant in view, without chasing either. */
export function Calm({ pauseMs, children }: { pauseMs: number; children: ReactNode }) {
  const position = useLogPosition(pauseMs);
  const [at, setAt] = useState(place.get().at);
  useEffect(() => {
    const pace = new Pace(SCRUB_PAUSE_MS, setAt);
    const leave = place.subscribe(() => pace.offer(place.get().at));
    return () => {
      leave();
      pace.stop();
    };
  }, []);
  const moment = useMemo(() => (position === null ? null : { at, position }), [at, position]);
  // Asking before the position is known would mean asking twice.
  return moment ? <MomentContext value={moment}>{children}</MomentContext> : <div aria-busy />;
}

function useLogPosition(pauseMs: number): number | null {
  const connection = useConnection();
  const [position, setPosition] = useState<number | null>(null);
  useEffect(() => {
    let heard: number | undefined;
    const pace = new Pace(pauseMs, setPosition);
    const feed = new Feed(connection, ({ data }) => {
      const latest = (data as ResultOf<typeof LogPosition> | undefined)?.mind.position ?? heard ?? 0;
      if (latest !== heard) pace.offer(latest);
      heard = latest;
    });
    const rest = () => {
      heard = undefined;
      pace.stop();
      feed.stop();
    };
    const attend = () =>
      document.hidden ? rest() : feed.show({ query: print(LogPosition), variables: {}, live: true });
    attend();
    document.addEventListener("visibilitychange", attend);
    return () => {
      document.removeEventListener("visibilitychange", attend);
      rest();
    };
  }, [connection, pauseMs]);
  return position;
}

export interface Asked<Data> {
  data: Data | undefined;
  /** The question has changed and `data` answers the one before. Merely asking again is not busy. */
  busy: boolean;
}

/** Asks of the mind in view, and again when `revision` changes: by default, when the log has moved. */
export function useCalm<Data, Variables extends { at?: string | null }>(
  query: TadaDocumentNode<{ mind: Data }, Variables>,
  variables: NoInfer<Omit<Variables, "at">>,
  revision?: string,
): Asked<Data> {
  const { at, position } = useMoment();
  const whole = { ...variables, at: at === null ? null : toIso(at) } as Variables;
  const wanted = revision ?? String(position);
  const [asked, setAsked] = useState(wanted);
  const { data, busy } = useAnswer(query, whole, asked);

  // After an answer it rests for longer than that took, so that a slow server is not kept at work without end.
  const restUntil = useRef(0);
  useEffect(() => {
    if (!busy) return;
    const began = performance.now();
    return () => {
      restUntil.current = performance.now() + REST_FACTOR * (performance.now() - began);
    };
  }, [busy]);
  useEffect(() => {
    if (busy || wanted === asked) return;
    const rest = setTimeout(() => setAsked(wanted), restUntil.current - performance.now());
    return () => clearTimeout(rest);
  }, [busy, wanted, asked]);

  const question = JSON.stringify(whole);
  const [answered, setAnswered] = useState<string>();
  if (!busy && answered !== question) setAnswered(question);
  return { data: data?.mind, busy: busy && answered !== question };
}
