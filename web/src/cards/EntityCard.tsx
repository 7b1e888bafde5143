import { graphql } from "../api/graphql";
import { attribution } from "../memory/attribution";
import { KINDS, nameRelation, nameTier } from "../memory/kinds";
import { explore } from "../memory/layer";
import { formatDay, formatMoment, fromIso } from "../time/instant";
import { formatCount } from "../usage/figures";
import { type About, Card } from "./Card";
import { Glyph } from "./Glyph";
import { Figures, Fold, Meter, Section, Standing } from "./sections";
import { useSurvey } from "./survey";

const Known = graphql(`query CardEntity($at: DateTime, $scope: String!, $id: ID!) {
  mind(at: $at) {
    entity(scope: $scope, id: $id) {
      name kind tier tierSince pinned aliases mentionCount firstSeenAt lastSeenAt
      confidence { score }
      facts(current: true, first: 6) { nodes { id relation subject { name } object { name } } }
      mentions(first: 3) { nodes { id episode { speaker author at text } } }
    }
  }
}`);

export function EntityCard({ selected }: About<"entity">) {
  const { scope, id } = selected;
  const answer = useSurvey(Known, { scope, id });
  const entity = answer.data?.entity;
  return (
    <Card
      selected={selected}
      answer={answer}
      icon={<Glyph of="entity" colour={entity ? KINDS[entity.kind].colour : undefined} />}
      kind={`${entity ? KINDS[entity.kind].label : "Entity"} · ${scope}`}
      title={entity?.name ?? "An entity"}
    >
      {entity && (
        <>
          <Standing word={nameTier(entity.tier)} tone={entity.tier === "L0" ? "quiet" : "active"}>
            {entity.pinned ? "pinned" : `since ${formatMoment(fromIso(entity.tierSince))}`}
          </Standing>
          <Figures
            figures={{
              Mentions: formatCount(entity.mentionCount),
              "First seen": formatDay(fromIso(entity.firstSeenAt)),
              "Last seen": formatDay(fromIso(entity.lastSeenAt)),
            }}
          />
          <Meter
            name="Confidence"
            share={entity.confidence.score}
            figure={entity.confidence.score.toFixed(2)}
          />
          <div className="cards-actions">
            <button type="button" className="button" onClick={() => explore(scope, id)}>
              Open in the Explorer
            </button>
          </div>
          <Section title="Also called">{entity.aliases.join(", ")}</Section>
          <Fold title="Facts">
            {entity.facts.nodes.map(({ id, subject, relation, object }) => (
              <li key={id} className="cards-said">
                <span>
                  {subject.name} <small>{nameRelation(relation)}</small> {object.name}
                </span>
              </li>
            ))}
          </Fold>
          <Fold title="Latest mentions">
            {entity.mentions.nodes.map(({ id, episode }) => (
              <Said key={id} {...episode} />
            ))}
          </Fold>
        </>
      )}
    </Card>
  );
}

/** The start of a remembered message. */
export function Said({
  at,
  text,
  ...who
}: {
  speaker: string | null;
  author: string;
  at: string;
  text: string;
}) {
  return (
    <li className="cards-said" data-unsent>
      <span className="cards-row-title">{text.slice(0, 400)}</span>
      <small>{[attribution(who), formatMoment(fromIso(at))].filter(Boolean).join(" · ")}</small>
    </li>
  );
}
