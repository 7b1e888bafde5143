import { useMind } from "../api/answers";
import { graphql } from "../api/graphql";
import { go, place } from "../shell/navigation";
import { useStore } from "../shell/store";
import { formatMoment, fromIso } from "../time/instant";
import { formatCount } from "../usage/figures";
import { type About, Card } from "./Card";
import { Glyph } from "./Glyph";
import { Figures, Section, Standing } from "./sections";
import { useOrganism, Who } from "./Who";
import { standingOfCurrent } from "./words";

// The server counts no further.
const MOST_COUNTED = 1000;

const Fields = graphql(`fragment CardCurrents on Mind {
  currents { source target declared observed flowing bottleneck recentCount lastSeenAt traceId }
}`);

const reading = {
  live: graphql(`subscription CardCurrents { mind { ...CardCurrents } }`, [Fields]),
  past: graphql(`query CardCurrentsAt($at: DateTime!) { mind(at: $at) { ...CardCurrents } }`, [Fields]),
};

export function CurrentCard({ selected }: About<"current">) {
  const answer = useMind(reading, {}, useStore(place).at);
  const [source, target] = [useOrganism(selected.source), useOrganism(selected.target)];
  const current = answer.data?.currents.find(
    (each) => each.source === source.id && each.target === target.id,
  );
  const standing = current && standingOfCurrent(current, source.label, target.label);
  return (
    <Card
      selected={selected}
      answer={answer}
      icon={<Glyph of="current" tone={standing?.tone} />}
      kind="Current"
      title={`${source.label} to ${target.label}`}
    >
      {current && standing && (
        <>
          <Standing {...standing} />
          <p className="cards-prose">{standing.meaning}</p>
          {current.traceId && (
            <div className="cards-actions">
              <button type="button" className="button" onClick={() => go({ trace: current.traceId })}>
                Open latest trace
              </button>
            </div>
          )}
          <Section title="From">
            <Who id={source.id} />
          </Section>
          <Section title="To">
            <Who id={target.id} />
          </Section>
          <Section title="Hand-overs">
            {current.observed && (
              <Figures
                figures={{
                  "In 10 minutes":
                    formatCount(current.recentCount) + (current.recentCount < MOST_COUNTED ? "" : "+"),
                  Latest: current.lastSeenAt && formatMoment(fromIso(current.lastSeenAt)),
                }}
              />
            )}
            <p className="cards-quiet">
              {current.declared ? `${source.label} declared this current.` : "It is known from traces alone."}
              {!current.observed && " No trace has shown a hand-over yet."}
            </p>
          </Section>
        </>
      )}
    </Card>
  );
}
