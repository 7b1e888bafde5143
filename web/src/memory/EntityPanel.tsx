import { useArrival } from "../plain/arrival";
import { useMoment } from "../plain/Calm";
import { BackToLive, Empty, Unanswered } from "../plain/Empty";
import { Facts } from "../plain/Facts";
import { IconButton } from "../plain/Icon";
import { useKey } from "../shell/keys";
import { keyOf } from "../shell/selected";
import { Ask } from "../talk/Ask";
import { formatDay, fromIso } from "../time/instant";
import { formatCount } from "../usage/figures";
import { SaliencePart } from "./Archive";
import { useMemory, useVisit } from "./asking";
import { CommunityPart } from "./Communities";
import { Corrections } from "./Corrections";
import { Dot, EntityLink, openEntity, tinted } from "./Dot";
import { type Entity, EntityQuery } from "./entity";
import { FactList } from "./FactList";
import { History } from "./History";
import { KINDS, nameTier } from "./kinds";
import { Gauge, Part } from "./Part";
import { Sources } from "./Sources";

const FACTORS = {
  certainty: ["Certainty", "How sure the extractor was"],
  directness: ["Directness", "Stated, not hedged or asked"],
  corroboration: ["Corroboration", "Other messages back it"],
  source: ["Source", "A person counts for more than an agent"],
  identity: ["Identity", "How surely the name means this entity"],
} as const;

export function EntityPanel({ id }: { id: string }) {
  const { scope, curates } = useVisit();
  const past = useMoment().at !== null;
  const asked = useMemory(EntityQuery, { id });
  const entity = asked.data?.entity;
  const close = () => openEntity(scope, null);
  useKey("Escape", close);
  return (
    <aside
      className="panel memory-panel"
      aria-label="Entity"
      aria-busy={asked.busy}
      ref={useArrival()}
      tabIndex={-1}
      style={entity ? tinted(entity.kind) : undefined}
    >
      <div className="memory-panel-head">
        {entity && (
          <>
            <Dot {...entity} />
            <div>
              <p className="plain-note">
                {KINDS[entity.kind].label} · {nameTier(entity.tier)}
                {entity.pinned && " · pinned"}
              </p>
              <h2>{entity.name}</h2>
            </div>
            <Ask about={[keyOf({ kind: "entity", scope, id: entity.id })]} noun="entity" />
          </>
        )}
        <IconButton icon="close" label="Close the entity" onClick={close} />
      </div>
      <Unanswered asked={asked} what="entity" />
      {entity === null &&
        (past ? (
          <Empty title="Not known at this instant">
            <BackToLive />
          </Empty>
        ) : (
          <Empty title="No such entity">
            It was erased or marked as wrong, or this token may not read it.
          </Empty>
        ))}
      {entity && (
        <div className="plain-scroll">
          <div className="memory-part">
            {entity.aliases.length > 0 && (
              <p className="memory-aliases">
                <span>Also called</span> {entity.aliases.join(", ")}
              </p>
            )}
            <Figures entity={entity} />
            {curates && <Corrections entity={entity} />}
          </div>
          <SaliencePart entity={entity} />
          <Part title="Confidence" figure={entity.confidence.score.toFixed(2)}>
            {Object.entries(FACTORS).map(([factor, [name, note]]) => {
              const share = entity.confidence[factor as keyof typeof FACTORS];
              return <Gauge key={factor} name={name} note={note} share={share} figure={share.toFixed(2)} />;
            })}
          </Part>
          <FactList id={entity.id} current />
          <FactList id={entity.id} current={false} />
          <CommunityPart entity={entity} />
          {entity.related.length > 0 && (
            <Part title="Related">
              <div className="memory-chips">
                {entity.related.map(({ entity }) => (
                  <EntityLink key={entity.id} entity={entity} />
                ))}
              </div>
            </Part>
          )}
          <Sources id={entity.id} />
          <History entity={entity} />
        </div>
      )}
    </aside>
  );
}

function Figures({ entity }: { entity: Entity }) {
  const day = (text: string) => formatDay(fromIso(text));
  const facts = {
    Mentions: formatCount(entity.mentionCount),
    "First seen": day(entity.firstSeenAt),
    "Last seen": day(entity.lastSeenAt),
    [entity.kind === "PROMISE" ? "Due" : "Dated"]: entity.on && day(entity.on),
  };
  return <Facts className="memory-figures" facts={facts} />;
}
