import { useMind } from "../api/answers";
import { graphql, type ResultOf } from "../api/graphql";
import { creatureOf } from "../creatures";
import { CreatureIcon } from "../creatures/CreatureIcon";
import { go, place } from "../shell/navigation";
import { useStore } from "../shell/store";
import { formatMoment, fromIso } from "../time/instant";
import { formatCount } from "../usage/figures";
import { type About, Card } from "./Card";
import { Health, MONITOR } from "./Health";
import { OrganismWork } from "./OrganismWork";
import { Overrides } from "./Overrides";
import { Requests } from "./Requests";
import { Meter, Section, Standing } from "./sections";
import { useOrganism } from "./Who";
import { formatShare, standingOfOrganism } from "./words";

const Fields = graphql(`fragment CardOrganism on Organism {
  id label description zone creature own overrides paused state silent dormant since lastActiveAt
  metric subLabel progress reasoning waitingFor traceId dropped
}`);

const reading = {
  live: graphql(`subscription CardOrganism($id: ID!) { mind { organism(id: $id) { ...CardOrganism } } }`, [
    Fields,
  ]),
  past: graphql(
    `query CardOrganismAt($at: DateTime!, $id: ID!) { mind(at: $at) { organism(id: $id) { ...CardOrganism } } }`,
    [Fields],
  ),
};

export function OrganismCard({ selected }: About<"organism">) {
  const answer = useMind(reading, { id: selected.id }, useStore(place).at);
  const organism = answer.data?.organism;
  const known = useOrganism(selected.id);
  const { id, label, creature } = organism ?? known;
  const { colour } = standingOfOrganism(organism ?? { state: "IDLE", silent: false, dormant: false });
  return (
    <Card
      selected={selected}
      answer={answer}
      icon={<CreatureIcon id={id} creature={creature} size={56} colour={colour} />}
      kind={organism ? `${creatureOf(organism).label} · ${organism.zone.toLowerCase()} zone` : "Organism"}
      title={label}
    >
      {organism && <Body organism={organism} />}
    </Card>
  );
}

function Body({ organism }: { organism: ResultOf<typeof Fields> }) {
  const { id, since, silent, dormant, lastActiveAt, metric, subLabel, progress, traceId, paused } = organism;
  return (
    <>
      {organism.description && <p className="cards-quiet">{organism.description}</p>}
      <Standing {...standingOfOrganism(organism)}>
        {paused
          ? "until it is resumed"
          : dormant
            ? "not set up"
            : since
              ? `since ${formatMoment(fromIso(since))}`
              : "has done nothing yet"}
      </Standing>
      {silent && !dormant && (
        <p className="cards-notice" data-tone="waiting">
          It should have reported by now, and may have stopped.
          {lastActiveAt && ` It was last active at ${formatMoment(fromIso(lastActiveAt))}.`}
        </p>
      )}
      {(metric || subLabel) && id !== MONITOR && (
        <p className="cards-prose">
          {metric} {subLabel && <small>{subLabel}</small>}
        </p>
      )}
      {progress !== null && <Meter name="Progress" share={progress} figure={formatShare(progress)} />}
      {organism.dropped > 0 && (
        <p className="cards-notice" data-tone="waiting">
          Its client had to drop {formatCount(organism.dropped, "item")}, so this record has gaps.
        </p>
      )}
      {traceId && (
        <div className="cards-actions">
          <button type="button" className="button" onClick={() => go({ trace: traceId })}>
            Open waterfall
          </button>
        </div>
      )}
      <Section title="Why">{organism.reasoning}</Section>
      <Section title={dormant ? "To wake it" : "Waiting for"}>
        {organism.waitingFor && <Remedy text={organism.waitingFor} />}
      </Section>
      {organism.state === "WAITING" && <Requests agent={id} steered={organism.overrides.length > 0} />}
      <Overrides organism={organism} />
      {id === MONITOR ? <Health /> : <OrganismWork id={id} />}
    </>
  );
}

/** It often names a command, between backticks. */
function Remedy({ text }: { text: string }) {
  const [, before, command, after] = /^([^`]*)`([^`]+)`(.*)$/s.exec(text) ?? [text, text];
  return (
    <p className="cards-prose">
      {before}
      {command && <code>{command}</code>}
      {after}
    </p>
  );
}
