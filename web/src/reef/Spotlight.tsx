import { useEffect } from "react";
import { useAnswer } from "../api/answers";
import { usePaced } from "../plain/paced";
import { type Instant, toIso } from "../time/instant";
import { CastQuery } from "./readings";

export interface Cast {
  /** The span or trace that it is of. */
  subject: string;
  lead: string;
  members: ReadonlySet<string>;
}

interface Props {
  traceId: string;
  spanId?: string;
  at: Instant | null;
  revision: string;
  onCast: (cast: Cast | null) => void;
}

/** Finds who takes part in a trace, for as long as it or a span of it is selected. */
export function Spotlight({ traceId, spanId, at, revision, onCast }: Props) {
  const variables = { at: at === null ? null : toIso(at), traceId, spanId: spanId ?? "", ofSpan: !!spanId };
  const paced = usePaced(revision, 3000);
  const { data, busy } = useAnswer(CastQuery, variables, at === null ? paced : "");
  useEffect(() => {
    if (busy) return;
    const mind = data?.mind;
    if (!mind?.trace) return onCast(null);
    const { agent, service } = mind.trace.span ?? mind.trace;
    const lead = agent ?? service;
    const members = new Set([lead, ...[...mind.services, ...mind.agents].flatMap(({ key }) => key ?? [])]);
    onCast({ subject: `${traceId} ${spanId}`, lead, members });
  }, [data, busy, traceId, spanId, onCast]);
  useEffect(() => () => onCast(null), [onCast]);
  return null;
}
