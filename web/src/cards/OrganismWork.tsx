import { graphql, type ResultOf } from "../api/graphql";
import { formatDuration, formatMoment, fromIso } from "../time/instant";
import { formatCount } from "../usage/figures";
import { DecisionFields, Options } from "./Options";
import { SpanRow } from "./Row";
import { Figures, Fold, Section } from "./sections";
import { useSurvey } from "./survey";
import { formatShare } from "./words";

const StepFields = graphql(`fragment CardStep on Step {
  traceId spanId: id kind status summary startedAt durationMs statusMessage
}`);

const Work = graphql(
  `query CardWork($at: DateTime, $id: ID!) {
    mind(at: $at) {
      organism(id: $id) {
        statistics { since truncated count errors errorRate p50Ms p95Ms p99Ms }
        decided: steps(kinds: [DECISION], first: 1) { nodes { ...CardStep name reason decision { ...CardDecision } } }
        withheld: steps(kinds: [WITHHELD], first: 3) { nodes { ...CardStep name reason } }
        recent: steps(first: 8) { nodes { ...CardStep } }
      }
    }
  }`,
  [StepFields, DecisionFields],
);

type Statistics = NonNullable<ResultOf<typeof Work>["mind"]["organism"]>["statistics"];

/** What an organism has decided, withheld and done. */
export function OrganismWork({ id }: { id: string }) {
  const work = useSurvey(Work, { id }).data?.organism;
  if (!work || work.recent.nodes.length === 0) return null;
  const [decided] = work.decided.nodes;
  return (
    <>
      {decided && (
        <Section title="Last decision">
          <ul className="cards-list">
            <SpanRow span={{ ...decided, summary: decided.name }} note={decided.reason} />
          </ul>
          {decided.decision && <Options decision={decided.decision} />}
        </Section>
      )}
      <Fold title="Withheld">
        {work.withheld.nodes.map((step) => (
          <SpanRow
            key={step.traceId + step.spanId}
            span={{ ...step, summary: step.name }}
            note={step.reason}
          />
        ))}
      </Fold>
      <Numbers {...work.statistics} />
      <Fold title="Recent events">
        {work.recent.nodes.map((step) => (
          <SpanRow key={step.traceId + step.spanId} span={step} />
        ))}
      </Fold>
    </>
  );
}

function Numbers({ since, truncated, count, errors, errorRate, p50Ms, p95Ms, p99Ms }: Statistics) {
  const time = (ms: number | null) => ms !== null && formatDuration(ms);
  return (
    <Section title={truncated ? `Since ${formatMoment(fromIso(since))}` : "In the last hour"}>
      {errorRate === null ? (
        <p className="cards-quiet">It finished no work.</p>
      ) : (
        <Figures
          figures={{
            Spans: formatCount(count),
            Failed: formatCount(errors),
            "Error rate": formatShare(errorRate),
            Median: time(p50Ms),
            p95: time(p95Ms),
            p99: time(p99Ms),
          }}
        />
      )}
    </Section>
  );
}
