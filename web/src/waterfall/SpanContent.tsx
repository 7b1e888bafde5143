import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { attribution } from "../memory/attribution";
import { Named } from "../readable/Content";
import { Cut, Some } from "../readable/Cut";
import { diff } from "../readable/diff";
import { isFields, textOf } from "../readable/json";
import { Patch } from "../readable/Passages";
import { Readable } from "../readable/Readable";
import { formatClock, formatMoment, fromIso } from "../time/instant";
import { UsageFields } from "../usage/figures";

// A query even when live: a subscription would send megabytes again with every new event.
export const SpanQuery = graphql(
  `query WaterfallSpan($at: DateTime, $trace: ID!, $span: ID!) {
    mind(at: $at) {
      trace(id: $trace) {
        span(id: $span) {
          name statusMessage service model tool startedAt input output attributes resource events reason detail
          decision { considered chosen rejected { option why } }
          change { before after }
          recalled { position score episode { speaker author at text } }
          usage { ...UsageFields }
        }
      }
    }
  }`,
  [UsageFields],
);

type Span = NonNullable<NonNullable<ResultOf<typeof SpanQuery>["mind"]["trace"]>["span"]>;

export function SpanContent({ span }: { span: Span }) {
  const { decision, change, attributes } = span;
  const events = Array.isArray(span.events) ? span.events.filter(isFields) : [];
  const readable = (value: unknown) => textOf(value) && <Readable text={textOf(value)} />;
  return (
    <>
      <Part title="Status message">{readable(span.statusMessage)}</Part>
      <Part title="Reason">{readable(span.reason)}</Part>
      <Part title="Decision">{decision && <Options decision={decision} />}</Part>
      <Part title="Change">{change && <Patch text={diff(change.before ?? "", change.after ?? "")} />}</Part>
      <Part title="Input">{readable(span.input)}</Part>
      <Part title="Thinking">{isFields(attributes) && readable(attributes.thinking)}</Part>
      <Part title="Output">{readable(span.output)}</Part>
      <Part title="Reminded of">{span.recalled?.length ? <Reminders recalled={span.recalled} /> : null}</Part>
      <Part title="Detail">{readable(span.detail)}</Part>
      <Part title="Events">
        {events.length > 0 && (
          <Some items={events} noun="event">
            {(event) => (
              <div className="readable-message">
                <p className="readable-voice">
                  {textOf(event.name)} · {formatClock(Math.floor(Number(event.timeUnixNano) / 1000) || 0)}
                </p>
                {named(event.attributes)}
              </div>
            )}
          </Some>
        )}
      </Part>
      <Part title="Attributes">{named(unrepeated(span))}</Part>
      <Part title="Resource">{named(span.resource)}</Part>
    </>
  );
}

/** Much of what is shown above is an attribute too. */
function unrepeated({ attributes, input, output }: Span): unknown {
  if (!isFields(attributes)) return null;
  const told = (key: string, value: unknown) =>
    /^(thinking|mindscape\.(reason|before|after|detail|recalled))$/.test(key) ||
    (/input|output|arguments|result/.test(key) && [input, output].includes(textOf(value)));
  return Object.fromEntries(Object.entries(attributes).filter(([key, value]) => !told(key, value)));
}

function named(value: unknown): ReactNode {
  return isFields(value) && Object.keys(value).length > 0 && <Named fields={value} />;
}

function Options({
  decision: { considered, chosen, rejected },
}: {
  decision: NonNullable<Span["decision"]>;
}) {
  const refusals = new Map(rejected.map(({ option, why }) => [option, why]));
  const options = new Set([...(chosen ? [chosen] : []), ...refusals.keys(), ...considered]);
  return (
    <ul className="waterfall-options">
      {[...options].map((option) => (
        <li key={option} data-chosen={option === chosen}>
          <span>{option === chosen ? "Chose" : refusals.has(option) ? "Rejected" : "Considered"}</span>
          <p>
            {option} {refusals.get(option) && <span>— {refusals.get(option)}</span>}
          </p>
        </li>
      ))}
    </ul>
  );
}

function Reminders({ recalled }: { recalled: NonNullable<Span["recalled"]> }) {
  return (
    <Some items={recalled} noun="message">
      {({ score, episode }) => (
        <div className="readable-message" data-unsent>
          <p className="readable-voice">
            {[
              episode && attribution(episode),
              episode && formatMoment(fromIso(episode.at)),
              `score ${score.toFixed(2)}`,
            ]
              .filter(Boolean)
              .join(" · ")}
          </p>
          <Cut text={episode?.text ?? "A message that cannot be shown."}>{(shown) => <p>{shown}</p>}</Cut>
        </div>
      )}
    </Some>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  if (!children) return null;
  return (
    <section aria-label={title}>
      <h4>{title}</h4>
      <div className="readable">{children}</div>
    </section>
  );
}
