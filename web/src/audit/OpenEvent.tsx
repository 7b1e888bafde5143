import { graphql, type ResultOf } from "../api/graphql";
import { useArrival } from "../plain/arrival";
import { useCalm, useMoment } from "../plain/Calm";
import { BackToLive, Empty, Unanswered } from "../plain/Empty";
import { Facts } from "../plain/Facts";
import { IconButton } from "../plain/Icon";
import { openReef, openWaterfall, spanOf } from "../plain/jumps";
import { Readable } from "../readable/Readable";
import { go } from "../shell/navigation";
import { Ask } from "../talk/Ask";
import { keyFor } from "../talk/subject";
import { formatMoment, fromIso, toLocalText } from "../time/instant";
import { fieldsOf, summarise } from "./summary";

// An event is the last of the log as it was known by that event's own position.
const EventQuery = graphql(`
  query Event($at: DateTime, $position: BigInt!) {
    mind(at: $at, position: $position) {
      events(last: 1) {
        nodes {
          position topic topicVersion streamId streamVersion occurredAt recordedAt actor sources hash payload label body
        }
      }
    }
  }
`);

const WhyQuery = graphql(`
  query EventCauses($at: DateTime, $position: BigInt!) {
    mind(at: $at) {
      why(event: $position) { sentence reason origin event { position occurredAt } span { traceId spanId runId } }
    }
  }
`);

type Event = ResultOf<typeof EventQuery>["mind"]["events"]["nodes"][number];
type Open = (position: number | null) => void;

export function OpenEvent({ position, onOpen }: { position: number; onOpen: Open }) {
  const asked = useCalm(EventQuery, { position }, "An event never changes.");
  const { at } = useMoment();
  const event = asked.data?.events.nodes.find((each) => each.position === position);
  return (
    <section
      className="panel audit-event"
      aria-label="Event"
      aria-busy={asked.busy}
      tabIndex={-1}
      ref={useArrival()}
    >
      <header className="panel-head">
        <h2>Event {position}</h2>
        <IconButton icon="close" label="Close the event" onClick={() => onOpen(null)} />
      </header>
      <Unanswered asked={asked} what="event" />
      {event && <Details key={position} event={event} onOpen={onOpen} />}
      {asked.data && !event && !asked.busy && (
        <Empty title="This event had not happened by this instant">{at !== null && <BackToLive />}</Empty>
      )}
    </section>
  );
}

function Details({ event, onOpen }: { event: Event; onOpen: Open }) {
  const why = useCalm(WhyQuery, { position: event.position });
  const causes = why.data?.why ?? [];
  const span = causes[0]?.span;
  const { organism } = fieldsOf(event.payload);
  const subject = span
    ? spanOf(span)
    : typeof organism === "string"
      ? ({ kind: "organism", id: organism } as const)
      : null;
  const link = (position: number) => (
    <button key={position} type="button" className="plain-link" onClick={() => onOpen(position)}>
      Event {position}
    </button>
  );
  const facts = {
    Topic: `${event.topic}, version ${event.topicVersion}`,
    Happened: toLocalText(fromIso(event.occurredAt)),
    Recorded: toLocalText(fromIso(event.recordedAt)),
    Actor: event.actor,
    Stream: <code>{event.streamId + (event.streamVersion ? `, version ${event.streamVersion}` : "")}</code>,
    Sources: event.sources.length > 0 ? event.sources.map(link) : "None",
    Hash: <code>{event.hash}</code>,
  };
  return (
    <div className="plain-scroll audit-details">
      <p className="audit-summary" data-unsent>
        {summarise(event)}
      </p>
      <div className="audit-jumps">
        <Ask about={[keyFor("event", event.position)]} noun="event" />
        <button type="button" className="button" onClick={() => openReef(event.occurredAt, subject)}>
          Show in the reef
        </button>
        {span && (
          <button type="button" className="button" onClick={() => openWaterfall(span.traceId, span.spanId)}>
            Show in the waterfall
          </button>
        )}
        {span?.runId && (
          <button
            type="button"
            className="button"
            onClick={() => go({ view: "runs", run: span.runId, against: null })}
          >
            Open its run
          </button>
        )}
      </div>
      <Facts className="audit-facts" facts={facts} />
      <section aria-label="Why" aria-busy={why.busy}>
        <h3 className="plain-heading">Why</h3>
        <Unanswered asked={why} what="causes" />
        <ol className="audit-causes">
          {causes.map(({ sentence, reason, origin, event: cause }, index) => (
            <li key={cause?.position ?? `${index} unrecorded`} data-origin={origin}>
              <p>{sentence}</p>
              {reason && <q>{reason}</q>}
              {cause && (
                <p className="plain-note">
                  {cause.position !== event.position && link(cause.position)}
                  {formatMoment(fromIso(cause.occurredAt))}
                  {origin && (index === 0 ? " · it names no cause" : " · where it began")}
                </p>
              )}
            </li>
          ))}
        </ol>
      </section>
      <Stored title="Payload" value={event.payload} />
      <Stored title="Short content" value={event.label} />
      <Stored title="Long content" value={event.body} />
    </div>
  );
}

function Stored({ title, value }: { title: string; value: unknown }) {
  if (value === null) return null;
  return (
    <section aria-label={title} data-unsent>
      <h3 className="plain-heading">{title}</h3>
      <Readable text={typeof value === "string" ? value : JSON.stringify(value)} />
    </section>
  );
}
