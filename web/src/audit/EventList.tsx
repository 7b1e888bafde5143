import { type FormEvent, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { useInView } from "../plain/arrival";
import { useCalm, useMoment } from "../plain/Calm";
import { Choice } from "../plain/Choice";
import { BackToLive, Empty, Unanswered } from "../plain/Empty";
import { useFilters } from "../plain/filters";
import { Pager, usePages } from "../shell/Pager";
import { formatMoment, fromIso, toLocalText } from "../time/instant";
import { fieldsOf, summarise, TOPICS } from "./summary";

const EVENTS_PER_PAGE = 50;

const EventsQuery = graphql(`
  query Events($at: DateTime, $topics: [String!], $last: Int, $before: String) {
    mind(at: $at) {
      events(topics: $topics, last: $last, before: $before) {
        nodes { position topic occurredAt recordedAt actor payload label }
        pageInfo { hasNextPage: hasPreviousPage endCursor: startCursor }
      }
    }
  }
`);

type Listed = ResultOf<typeof EventsQuery>["mind"]["events"]["nodes"][number];

const CHECKS = { topic: (topic: string) => Object.hasOwn(TOPICS, topic) };

interface Props {
  open: number | null;
  onOpen: (position: number) => void;
}

export function EventList({ open, onOpen }: Props) {
  const [{ topic = "" }, choose] = useFilters("audit", CHECKS);
  const { at, position } = useMoment();
  const pages = usePages(topic);
  // The rows hold still while they are in use, or a busy log would move them from under the pointer.
  const [held, setHeld] = useState<number | null>(null);
  const [heldForOpen, setHeldForOpen] = useState<number | null>(null);
  if ((open === null) !== (heldForOpen === null)) setHeldForOpen(open === null ? null : (held ?? position));
  const shown = heldForOpen ?? held ?? position;
  const variables = { topics: topic ? [topic] : null, last: EVENTS_PER_PAGE, before: pages.after };
  const asked = useCalm(EventsQuery, variables, pages.after ? "" : String(shown));
  const events = asked.data?.events;
  const catchUp = () => setHeldForOpen(position);
  return (
    <section className="panel audit-log" aria-label="Audit trail" aria-busy={asked.busy}>
      <header className="panel-head">
        <h2>Audit trail</h2>
        <Choice
          label="Topic"
          any="All topics"
          options={Object.keys(TOPICS)}
          name={(each) => `${TOPICS[each]?.name} (${each})`}
          value={topic}
          onChoose={(chosen) => choose({ topic: chosen || undefined })}
        />
        <ToPosition last={position} onOpen={onOpen} />
        {open !== null && shown < position && at === null && pages.index === 0 && (
          <button type="button" className="plain-link" onClick={catchUp}>
            Show newer events
          </button>
        )}
      </header>
      <Unanswered asked={asked} what="log" />
      {events?.nodes.length === 0 && pages.index === 0 ? (
        <Empty
          title={`No event${topic && " of this topic"} ${at === null ? "has been recorded" : "had happened by this instant"}`}
        >
          {topic && (
            <button type="button" className="button" onClick={() => choose({})}>
              Show all topics
            </button>
          )}
          {at !== null && <BackToLive />}
        </Empty>
      ) : (
        events && (
          <>
            <div className="plain-scroll" key={`${topic} ${pages.after}`}>
              <div className="audit-row audit-columns plain-heading" aria-hidden>
                {["Position", "Happened", "What", "Topic", "Actor", "Recorded"].map((name) => (
                  <span key={name}>{name}</span>
                ))}
              </div>
              <ul
                aria-label="Events"
                onPointerEnter={() => setHeld(position)}
                onPointerLeave={() => setHeld(null)}
              >
                {events.nodes.toReversed().map((event) => (
                  <Row key={event.position} event={event} open={open} onOpen={onOpen} />
                ))}
              </ul>
            </div>
            <Pager
              pages={pages}
              size={EVENTS_PER_PAGE}
              noun="event"
              labels={["Newer", "Older"]}
              page={events}
            />
          </>
        )
      )}
    </section>
  );
}

function Row({ event, open, onOpen }: Props & { event: Listed }) {
  const { position } = event;
  const row = useInView(position === open);
  const summary = summarise(event);
  const time = (name: string, iso: string) => (
    <time dateTime={iso} title={`${name} ${toLocalText(fromIso(iso))}`}>
      <span className="audit-word">{name} </span>
      {formatMoment(fromIso(iso))}
    </time>
  );
  return (
    <li ref={row}>
      <button
        type="button"
        className="plain-row audit-row"
        aria-current={position === open}
        data-failed={fieldsOf(event.payload).outcome === "error"}
        onClick={() => onOpen(position)}
      >
        <span>{position}</span>
        {time("happened", event.occurredAt)}
        <span className="clip" title={summary} data-unsent>
          {summary}
        </span>
        <span className="clip">{event.topic}</span>
        <span className="clip">
          <span className="audit-word">by </span>
          {event.actor}
        </span>
        {time("recorded", event.recordedAt)}
      </button>
    </li>
  );
}

function ToPosition({ last, onOpen }: { last: number; onOpen: Props["onOpen"] }) {
  const submit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    onOpen(Number(new FormData(event.currentTarget).get("position")));
  };
  return (
    <form onSubmit={submit}>
      <input
        type="number"
        name="position"
        aria-label="Go to position"
        placeholder="Position"
        min={1}
        max={last}
        required
      />
    </form>
  );
}
