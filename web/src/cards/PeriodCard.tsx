import { graphql, type ResultOf } from "../api/graphql";
import { go, place } from "../shell/navigation";
import { useStore } from "../shell/store";
import {
  formatClock,
  formatDuration,
  formatMoment,
  fromIso,
  MILLISECOND,
  startOfDay,
  toIso,
} from "../time/instant";
import { formatCost, formatCount, formatTokens, UsageFields } from "../usage/figures";
import { type About, Card } from "./Card";
import { Glyph } from "./Glyph";
import { Row } from "./Row";
import { Figures, Fold, Tally } from "./sections";
import { useSurvey } from "./survey";
import { Who } from "./Who";
import { STATUSES } from "./words";

const MOST_BUSY = 6;

const TraceFields = graphql(`fragment CardTraces on TraceConnection {
  pageInfo { hasNextPage }
  nodes { id name inputPreview status startedAt durationMs }
}`);

const Summary = graphql(
  `query CardPeriod($at: DateTime, $since: DateTime!, $until: DateTime!) {
    mind(at: $at) {
      usage(since: $since, until: $until) { spans llmCalls toolCalls errors ...UsageFields }
      busy: usageBy(by: AGENT, since: $since, until: $until) { key usage { spans errors } }
      failed: traces(filter: { since: $since, until: $until, status: ERROR }, first: 5) { ...CardTraces }
      traces(filter: { since: $since, until: $until }, first: 20) { ...CardTraces }
    }
  }`,
  [UsageFields, TraceFields],
);

export function PeriodCard({ selected }: About<"period">) {
  const { from, to } = selected;
  const { at } = useStore(place);
  const answer = useSurvey(Summary, { since: toIso(from), until: toIso(to) });
  const end = startOfDay(from) === startOfDay(to) ? formatClock(to) : formatMoment(to);
  return (
    <Card
      selected={selected}
      answer={answer}
      icon={<Glyph of="period" />}
      kind={`Period of ${formatDuration((to - from) / MILLISECOND)}`}
      title={`${formatMoment(from)} to ${end}`}
    >
      {at !== null && at < to && (
        <>
          <p className="cards-notice" data-tone="quiet">
            {at < from
              ? "It had not begun at the instant viewed."
              : "It is counted only up to the instant viewed."}
          </p>
          <div className="cards-actions">
            <button type="button" className="button" onClick={() => go({ at: to })}>
              Go to its end
            </button>
          </div>
        </>
      )}
      {answer.data && (at === null || at >= from) && <Body {...answer.data} />}
    </Card>
  );
}

function Body({ usage, busy, failed, traces }: ResultOf<typeof Summary>["mind"]) {
  if (usage.spans === 0) return <p className="cards-quiet">Nothing began in this period.</p>;
  const busiest = [...busy].sort((a, b) => b.usage.spans - a.usage.spans).slice(0, MOST_BUSY);
  return (
    <>
      <Figures
        figures={{
          Spans: formatCount(usage.spans),
          "Model calls": formatCount(usage.llmCalls),
          "Tool calls": formatCount(usage.toolCalls),
          Errors: formatCount(usage.errors),
          Tokens: formatTokens(usage),
          Cost: formatCost(usage) ?? "none",
        }}
      />
      <Fold title={busy.length > MOST_BUSY ? `Busiest of ${busy.length}` : "Who was busy"}>
        {busiest.map(
          ({ key, usage }) =>
            key && (
              <Tally key={key} count={usage.spans} noun="span" errors={usage.errors}>
                <Who id={key} />
              </Tally>
            ),
        )}
      </Fold>
      <Traces title="Failed traces" {...failed} />
      <Traces title="Traces" {...traces} />
    </>
  );
}

function Traces({ title, nodes, pageInfo }: { title: string } & ResultOf<typeof TraceFields>) {
  return (
    <Fold title={pageInfo.hasNextPage ? `${title}, the latest ${nodes.length}` : title}>
      {nodes.map(({ id, name, inputPreview, status, startedAt, durationMs }) => {
        const { word, tone } = STATUSES[status === "INCOMPLETE" ? "UNFINISHED" : status];
        return (
          <Row
            key={id}
            glyph={<Glyph of="trace" tone={tone} />}
            title={name}
            note={inputPreview}
            facts={[word, formatMoment(fromIso(startedAt)), formatDuration(durationMs)]}
            onClick={() => go({ trace: id })}
          />
        );
      })}
    </Fold>
  );
}
