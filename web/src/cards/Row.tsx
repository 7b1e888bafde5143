import type { MouseEvent, ReactNode } from "react";
import { select } from "../shell/selection";
import { formatDuration, formatMoment, fromIso } from "../time/instant";
import { Glyph } from "./Glyph";
import { KINDS, type SpanKind, type SpanStatus, STATUSES, standingOfSpan } from "./words";

interface Props {
  glyph: ReactNode;
  title: string;
  facts: (string | false | null)[];
  note?: string | null;
  onClick: (event: MouseEvent) => void;
}

/** An entry of a list that leads somewhere. */
export function Row({ glyph, title, facts, note, onClick }: Props) {
  return (
    <li>
      <button type="button" className="cards-row" onClick={onClick}>
        {glyph}
        <span className="cards-row-title">{title}</span>
        {note && <span className="cards-row-note">{note}</span>}
        <small>{facts.filter(Boolean).join(" · ")}</small>
      </button>
    </li>
  );
}

export interface Listed {
  traceId: string;
  spanId: string;
  kind: SpanKind;
  status: SpanStatus;
  summary: string;
  startedAt: string;
  durationMs: number | null;
  statusMessage: string | null;
}

export function SpanRow({ span, note }: { span: Listed; note?: string | null }) {
  const { traceId, spanId, kind, status, durationMs } = span;
  return (
    <Row
      glyph={<Glyph of={kind} tone={standingOfSpan(span).tone} />}
      title={span.summary}
      note={note ?? span.statusMessage}
      facts={[
        status === "OK" ? KINDS[kind] : STATUSES[status].word,
        formatMoment(fromIso(span.startedAt)),
        !!durationMs && formatDuration(durationMs),
      ]}
      onClick={(event) => select({ kind: "span", traceId, spanId }, event)}
    />
  );
}
