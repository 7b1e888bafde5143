import { graphql } from "../api/graphql";
import { useArrival } from "../plain/arrival";
import { useCalm } from "../plain/Calm";
import { Empty, Unanswered } from "../plain/Empty";
import { IconButton } from "../plain/Icon";
import { useKey } from "../shell/keys";
import { useRevision, useVisit } from "./asking";
import { EntityLink, NamedFields } from "./Dot";
import { useMemoryFilters } from "./filters";
import { Message, MessageFields } from "./Message";
import { Part } from "./Part";

const MessageQuery = graphql(
  `query MemoryOneMessage($at: DateTime, $position: BigInt!) {
    mind(at: $at) { episode(position: $position) { scope ...MemoryMessage entities { ...MemoryNamed } } }
  }`,
  [MessageFields, NamedFields],
);

/** One message that another page has led to. */
export function MessagePanel({ position }: { position: number }) {
  const { scope } = useVisit();
  const [, change] = useMemoryFilters();
  const asked = useCalm(MessageQuery, { position }, useRevision());
  const episode = asked.data?.episode?.scope === scope ? asked.data.episode : null;
  const close = () => change({ message: undefined });
  useKey("Escape", close);
  return (
    <aside
      className="panel memory-panel"
      aria-label="Message"
      aria-busy={asked.busy}
      ref={useArrival()}
      tabIndex={-1}
    >
      <div className="memory-panel-head">
        <h2>Message</h2>
        <IconButton icon="close" label="Close the message" onClick={close} />
      </div>
      <Unanswered asked={asked} what="message" />
      {asked.data && !episode && (
        <Empty title="No such message">It is erased or still to come, or this token may not read it.</Empty>
      )}
      {episode && (
        <div className="plain-scroll">
          <ul className="memory-part">
            <Message key={episode.position} episode={episode} />
          </ul>
          {episode.entities.length > 0 && (
            <Part title="It mentions">
              <div className="memory-actions">
                {episode.entities.map((entity) => (
                  <EntityLink key={entity.id} entity={entity} />
                ))}
              </div>
            </Part>
          )}
        </div>
      )}
    </aside>
  );
}
