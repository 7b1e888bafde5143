import { graphql } from "../api/graphql";
import { useCalm } from "../plain/Calm";
import { Unanswered } from "../plain/Empty";
import { formatMoment, fromIso } from "../time/instant";
import { formatCount, formatDollars } from "../usage/figures";
import { useLead } from "./leads";
import { Rows } from "./Ranking";
import type { Filter } from "./scope";

const WasteQuery = graphql(`
  query Waste($at: DateTime, $filter: CostFilter) {
    mind(at: $at) {
      cost(filter: $filter) {
        toolResults(first: 15) {
          nodes { bytes estimatedTokens laterCalls estimatedCostUsd call { runId traceId spanId summary } }
        }
        cacheRewrites(first: 15) { nodes { at model tokens extraCostUsd explanation call { runId traceId spanId } } }
        cacheRewritesUsd
      }
    }
  }
`);

export function Waste({ filter, revision }: { filter: Filter; revision: string }) {
  const asked = useCalm(WasteQuery, { filter }, revision);
  const lead = useLead();
  const cost = asked.data?.cost;
  if (!cost) return <Unanswered asked={asked} what="tool results and cache rewrites" />;
  const leading = ({
    runId,
    traceId,
    spanId,
  }: {
    runId: string | null;
    traceId: string;
    spanId: string;
  }) => ({
    key: `${traceId} ${spanId}`,
    onOpen: () => lead(runId, traceId, spanId),
  });
  const results = cost.toolResults.nodes.map(
    ({ call, bytes, estimatedTokens, laterCalls, estimatedCostUsd }) => ({
      ...leading(call),
      name: call.summary,
      detail: `${formatCount(Math.round(bytes / 1000))} kB · about ${formatCount(estimatedTokens, "token")} · read by ${formatCount(laterCalls, "later call")}`,
      amount: estimatedCostUsd === null ? "unpriced" : `≈ ${formatDollars(estimatedCostUsd)}`,
      share: estimatedCostUsd === null ? "" : "estimate",
    }),
  );
  const rewrites = cost.cacheRewrites.nodes.map(({ call, at, model, tokens, extraCostUsd, explanation }) => ({
    ...leading(call),
    name: explanation,
    detail: [formatMoment(fromIso(at)), formatCount(tokens, "token"), model].filter(Boolean).join(" · "),
    amount: formatDollars(extraCostUsd),
    share: extraCostUsd === null ? "" : "extra",
  }));
  return (
    <div className="cost-lists" aria-busy={asked.busy}>
      <Rows
        title="Oversized tool results"
        note={
          results.length > 0
            ? "Each later call reads a result again. These costs are estimates, at four bytes to a token."
            : "No tool is known to have returned 4 kB or more."
        }
        rows={results}
      />
      <Rows
        title="Cache rewrites"
        note={
          rewrites.length > 0
            ? `Paying again for what had been cached cost ${formatDollars(cost.cacheRewritesUsd)} extra in all. Each has its likely cause.`
            : "No call paid again for a context that had been cached."
        }
        rows={rewrites}
      />
    </div>
  );
}
