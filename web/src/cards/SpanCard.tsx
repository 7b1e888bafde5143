import { graphql, type ResultOf } from "../api/graphql";
import { go } from "../shell/navigation";
import { formatDuration, formatMoment, fromIso } from "../time/instant";
import { formatCost, formatTokens, itemiseTokens, tokensOf, UsageFields } from "../usage/figures";
import type { BriefFields } from "./brief";
import { type About, Card } from "./Card";
import { CauseFields, Causes } from "./Causes";
import { Said } from "./EntityCard";
import { Glyph } from "./Glyph";
import { DecisionFields, Options } from "./Options";
import { repeats } from "./previews";
import { Figures, Fold, Section, Standing } from "./sections";
import { useSurvey } from "./survey";
import { Who } from "./Who";
import { KINDS, standingOfSpan } from "./words";

const SpanFields = graphql(
  `fragment CardSpan on Span {
    name endedAt reason provider model inputPreview outputPreview
    decision { ...CardDecision } change { before after } usage { ...UsageFields }
    recalled { position episode { speaker author at text } }
  }`,
  [DecisionFields, UsageFields],
);

const Explanation = graphql(
  `query CardSpan($at: DateTime, $traceId: ID!, $spanId: ID!) {
    mind(at: $at) {
      why(traceId: $traceId, spanId: $spanId) { ...CardCause }
      trace(id: $traceId) { runId span(id: $spanId) { ...CardSpan } }
    }
  }`,
  [CauseFields, SpanFields],
);

type Brief = ResultOf<typeof BriefFields> & { organism: string };

/** Asking reads the whole trace, so it stops once the span and its causes are all there, and have ended. */
function isSettled({ why }: ResultOf<typeof Explanation>["mind"]): boolean {
  return (
    why.length > 0 &&
    why.every(({ event, span }) => event && (!span || ["OK", "ERROR"].includes(span.status)))
  );
}

export function SpanCard({ selected }: About<"span">) {
  const answer = useSurvey(Explanation, { traceId: selected.traceId, spanId: selected.spanId }, isSettled);
  const { why = [], trace } = answer.data ?? {};
  const brief = why[0]?.span;
  return (
    <Card
      selected={selected}
      answer={answer}
      icon={<Glyph of={brief?.kind ?? "OTHER"} tone={brief ? standingOfSpan(brief).tone : "quiet"} />}
      kind={KINDS[brief?.kind ?? "OTHER"]}
      title={(brief?.kind === "WITHHELD" ? trace?.span?.name : brief?.summary) ?? selected.spanId}
    >
      {brief && trace?.span && (
        <>
          <Body brief={brief} span={trace.span} run={trace.runId} />
          <Causes chain={why} />
        </>
      )}
    </Card>
  );
}

function Body({ brief, span, run }: { brief: Brief; span: ResultOf<typeof SpanFields>; run: string | null }) {
  const { decision, change, usage } = span;
  const standing = standingOfSpan(brief);
  const time = brief.durationMs ? formatDuration(brief.durationMs) : null;
  // Its result shows only from its end.
  const instant = fromIso(span.endedAt ?? brief.startedAt);
  const output = repeats(span.outputPreview, [span.reason, decision?.chosen, change?.after])
    ? null
    : span.outputPreview;
  return (
    <>
      <Standing {...standing}>
        {[formatMoment(fromIso(brief.startedAt)), time].filter(Boolean).join(" · ")}
      </Standing>
      {brief.statusMessage && (
        <p className="cards-notice" data-tone={standing.tone}>
          {brief.statusMessage}
        </p>
      )}
      <Who id={brief.organism} />
      <div className="cards-actions">
        <button type="button" className="button" onClick={() => go({ trace: brief.traceId })}>
          Open waterfall
        </button>
        <button type="button" className="button" onClick={() => go({ at: instant })}>
          Go to instant
        </button>
        {run && (
          <button type="button" className="button" onClick={() => go({ view: "runs", run, against: null })}>
            Open run
          </button>
        )}
      </div>
      <Section title={brief.kind === "WITHHELD" ? "Why not" : "Why"}>{span.reason}</Section>
      <Section title="Considered">{decision && <Options decision={decision} />}</Section>
      <Section title="Before">{change?.before}</Section>
      <Section title="After">{change?.after}</Section>
      {(brief.kind === "LLM" || brief.kind === "EMBEDDING" || tokensOf(usage) > 0) && (
        <Section title="Model">
          <p className="cards-prose">
            {span.model ?? "Not named"} <small>{span.provider}</small>
          </p>
          <Figures
            figures={{
              Tokens: tokensOf(usage) > 0 && formatTokens(usage),
              Cost: formatCost(usage),
              Latency: time,
            }}
          />
          {tokensOf(usage) > 0 && <p className="cards-quiet">{itemiseTokens(usage)}</p>}
        </Section>
      )}
      <Section title="Input">{span.inputPreview && <pre>{span.inputPreview}</pre>}</Section>
      <Section title="Output">{output && <pre>{output}</pre>}</Section>
      <Fold title="Reminded of">
        {(span.recalled ?? []).flatMap(({ position, episode }) =>
          episode ? <Said key={position} {...episode} /> : [],
        )}
      </Fold>
    </>
  );
}
