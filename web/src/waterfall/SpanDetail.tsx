import { type MouseEvent, useEffect, useRef } from "react";
import { useAnswer } from "../api/answers";
import { keyOf } from "../shell/selected";
import { Ask } from "../talk/Ask";
import { formatDuration, fromIso, toLocalText } from "../time/instant";
import { type Cast, memberOf } from "../traces/cast";
import { Status } from "../traces/Status";
import { formatCost, itemiseTokens } from "../usage/figures";
import { Icon } from "./Icon";
import { KINDS } from "./kinds";
import type { Row } from "./outline";
import type { Asking } from "./reading";
import { SpanContent, SpanQuery } from "./SpanContent";
import "./detail.css";

interface Props {
  row: Row;
  asking: Asking;
  cast: Cast;
  criticalMs: number | undefined;
  onClose: () => void;
}

export function SpanDetail({ row, asking, cast, criticalMs, onClose }: Props) {
  const { data, busy } = useAnswer(SpanQuery, { trace: asking.id, span: row.id, at: asking.at }, row.status);
  const span = data?.mind.trace?.span;
  const head = useRef<HTMLDivElement>(null);
  // On a narrow screen the details open below the rows, possibly out of sight.
  useEffect(() => {
    if (!head.current?.closest(".waterfall-floating")) head.current?.scrollIntoView({ block: "nearest" });
  }, []);
  const close = (event: MouseEvent) => {
    const body = event.currentTarget.closest(".waterfall-body");
    body?.querySelector<HTMLElement>('.waterfall-row[tabindex="0"]')?.focus({ preventScroll: true });
    onClose();
  };
  const facts = {
    Kind: KINDS[row.kind].label,
    Organism: memberOf(cast, row.organism).label,
    Started: span && toLocalText(fromIso(span.startedAt)),
    Duration:
      row.durationMs > 0 && formatDuration(row.durationMs) + (row.status === "RUNNING" ? " so far" : ""),
    "On the critical path": criticalMs && `${formatDuration(criticalMs)} of its own`,
    Service: span?.service !== row.organism && span?.service,
    Model: span?.model,
    Tool: span?.tool,
    Tokens: span && itemiseTokens(span.usage),
    Cost: span && formatCost(span.usage),
  };

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <aside className="waterfall-detail" aria-label="Span details" aria-busy={busy} tabIndex={0}>
      <div className="waterfall-detail-head" ref={head}>
        <Status status={row.status} />
        <h3>{span?.name ?? KINDS[row.kind].label}</h3>
        <Ask about={[keyOf({ kind: "span", traceId: asking.id, spanId: row.id })]} noun="span" />
        <button type="button" className="waterfall-tool" aria-label="Close span details" onClick={close}>
          <Icon name="close" />
        </button>
      </div>
      <dl className="waterfall-facts">
        {Object.entries(facts)
          .filter(([, fact]) => fact)
          .map(([name, fact]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{fact}</dd>
            </div>
          ))}
      </dl>
      {row.status === "RUNNING" && <p>Its output and attributes are known once it has ended.</p>}
      {span ? <SpanContent span={span} /> : <p>{busy ? "Loading…" : "The span could not be loaded."}</p>}
    </aside>
  );
}
