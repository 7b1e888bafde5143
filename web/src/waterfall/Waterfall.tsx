import { useState } from "react";
import { useMind } from "../api/answers";
import { Pager, usePages } from "../shell/Pager";
import { formatDuration, formatMoment, fromIso, type Instant } from "../time/instant";
import type { Trace } from "../traces/reading";
import { STATUSES, Status } from "../traces/Status";
import { describeUsage } from "../usage/figures";
import { SPANS_PER_PAGE, waterfall } from "./reading";
import { SpanDetail } from "./SpanDetail";
import { SpanRows } from "./SpanRows";
import "./waterfall.css";

interface Props {
  at: Instant | null;
  /** Whether the trace was chosen, rather than merely the newest. */
  pinned: boolean;
  onPin: (id: string | null) => void;
}

export function Waterfall({ id, ...props }: Props & { id: string | null }) {
  return (
    <section className="panel waterfall" aria-label="Waterfall">
      {id ? <Spans id={id} {...props} /> : <p className="placeholder">No trace to show.</p>}
    </section>
  );
}

function Spans({ id, at, pinned, onPin }: Props & { id: string }) {
  const pages = usePages(id);
  const { data, busy } = useMind(waterfall, { id, first: SPANS_PER_PAGE, after: pages.after }, at);
  const [opened, setOpened] = useState<{ trace: string; span: string } | null>(null);
  const unpin = pinned && (
    <button type="button" className="button" onClick={() => onPin(null)}>
      Follow newest
    </button>
  );

  const trace = data?.trace;
  if (!trace) {
    const absent =
      at === null ? "This workspace has no such trace." : "This trace had not begun at this instant.";
    return (
      <div className="placeholder">
        <p>{data ? absent : busy ? "Loading…" : "The trace could not be loaded."}</p>
        {unpin}
        {pages.index > 0 && (
          <button type="button" className="button" onClick={pages.back}>
            Previous page
          </button>
        )}
      </div>
    );
  }

  const span = opened?.trace === trace.id ? trace.spans.nodes.find((it) => it.id === opened.span) : undefined;
  const toggle = (clicked: string) => {
    setOpened(clicked === span?.id ? null : { trace: trace.id, span: clicked });
    // Otherwise the next trace to arrive would take away what is being read.
    onPin(trace.id);
  };
  return (
    <>
      <div className="panel-head">
        <Summary trace={trace} />
        {unpin}
      </div>
      <div className="waterfall-body" aria-busy={busy}>
        <SpanRows
          key={`${trace.id} ${pages.after}`}
          spans={trace.spans.nodes}
          traceMs={trace.durationMs}
          selected={span?.id ?? null}
          onSelect={toggle}
        />
        {span && (
          <SpanDetail key={span.id} trace={trace.id} span={span} at={at} onClose={() => setOpened(null)} />
        )}
      </div>
      <Pager
        pages={pages}
        size={SPANS_PER_PAGE}
        noun="span"
        labels={["Previous", "Next"]}
        page={trace.spans}
      />
    </>
  );
}

function Summary({ trace }: { trace: Trace }) {
  const facts = [
    trace.agent ?? trace.service,
    formatMoment(fromIso(trace.startedAt)),
    formatDuration(trace.durationMs) + (trace.status === "RUNNING" ? " so far" : ""),
    describeUsage(trace.usage),
  ];
  return (
    <div className="waterfall-summary">
      <div>
        <Status status={trace.status} />
        <h2 className="clip" title={trace.name}>
          {trace.name}
        </h2>
        {(trace.status === "RUNNING" || trace.status === "WAITING") && (
          <span className="tag" data-status={trace.status}>
            {STATUSES[trace.status].label.toLowerCase()}
          </span>
        )}
        {trace.incomplete && (
          <span className="tag" title="Its root or a parent span has not arrived">
            incomplete
          </span>
        )}
      </div>
      <p>{facts.filter(Boolean).join(" · ")}</p>
    </div>
  );
}
