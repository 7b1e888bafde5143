import { type ReactNode, useEffect, useRef } from "react";
import { useAnswer } from "../api/answers";
import { graphql, type ResultOf } from "../api/graphql";
import { formatDuration, fromIso, type Instant, toIso, toLocalText } from "../time/instant";
import { Status } from "../traces/Status";
import { formatCost, itemiseTokens, UsageFields } from "../usage/figures";
import { Attributes, Recorded } from "./Recorded";
import type { Span } from "./reading";
import "./detail.css";

// A query even when live: a subscription would send megabytes again with every new event.
const SpanQuery = graphql(
  `query Span($at: DateTime, $trace: ID!, $span: ID!) {
    mind(at: $at) {
      trace(id: $trace) {
        span(id: $span) {
          statusMessage service agent model tool startedAt input output attributes resource events
          usage { ...UsageFields }
        }
      }
    }
  }`,
  [UsageFields],
);

type Content = NonNullable<NonNullable<ResultOf<typeof SpanQuery>["mind"]["trace"]>["span"]>;

export function SpanDetail(props: { trace: string; span: Span; at: Instant | null; onClose: () => void }) {
  const { trace, span, at, onClose } = props;
  const { data, busy } = useAnswer(
    SpanQuery,
    { trace, span: span.id, at: at === null ? null : toIso(at) },
    span.status,
  );
  const content = data?.mind.trace?.span;
  const head = useRef<HTMLDivElement>(null);
  // On a narrow screen the details open below the rows, possibly out of sight.
  useEffect(() => {
    head.current?.scrollIntoView({ block: "nearest" });
  }, []);

  return (
    <aside className="detail" aria-label="Span details" aria-busy={busy}>
      <div className="detail-head" ref={head}>
        <Status status={span.status} />
        <h3>{span.name}</h3>
        <button type="button" className="button" aria-label="Close span details" onClick={onClose}>
          ×
        </button>
      </div>
      {content ? (
        <Body span={span} content={content} />
      ) : (
        <p>{busy ? "Loading…" : "The span could not be loaded."}</p>
      )}
    </aside>
  );
}

function Body({ span, content }: { span: Span; content: Content }) {
  const { usage, statusMessage, input, output, attributes, events, resource } = content;
  const facts = {
    Started: toLocalText(fromIso(content.startedAt)),
    Duration: formatDuration(span.durationMs) + (span.status === "RUNNING" ? " so far" : ""),
    Agent: content.agent,
    Service: content.service,
    Model: content.model,
    Tool: content.tool,
    Tokens: itemiseTokens(usage),
    Cost: formatCost(usage),
  };
  return (
    <>
      <dl className="detail-facts">
        {Object.entries(facts)
          .filter(([, fact]) => fact)
          .map(([name, fact]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{fact}</dd>
            </div>
          ))}
      </dl>
      {span.status === "RUNNING" && <p>Its output and attributes are known once it has ended.</p>}
      <Part title="Status message">{statusMessage && <Recorded value={statusMessage} />}</Part>
      <Part title="Input">{input && <Recorded value={input} />}</Part>
      <Part title="Output">{output && <Recorded value={output} />}</Part>
      <Part title="Attributes">{isFilled(attributes) && <Attributes value={attributes} />}</Part>
      <Part title="Events">{isFilled(events) && <Recorded value={events} />}</Part>
      <Part title="Resource">{isFilled(resource) && <Attributes value={resource} />}</Part>
    </>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  if (!children) return null;
  return (
    <section aria-label={title}>
      <h4>{title}</h4>
      {children}
    </section>
  );
}

function isFilled(value: unknown): value is object {
  return typeof value === "object" && value !== null && Object.keys(value).length > 0;
}
