import { useMind } from "../api/answers";
import { graphql } from "../api/graphql";
import { formatDay, type Instant, startOfDay, toIso } from "../time/instant";
import { useNow } from "../time/present";
import { formatCost, formatCount, formatTokens, UsageFields } from "./figures";
import "./usage.css";

const TotalsFields = graphql(
  `fragment TotalsFields on Mind {
    usage { spans llmCalls errors ...UsageFields }
    day: usage(since: $midnight) { ...UsageFields }
  }`,
  [UsageFields],
);

const totals = {
  live: graphql(`subscription Totals($midnight: DateTime!) { mind { ...TotalsFields } }`, [TotalsFields]),
  past: graphql(
    `query TotalsAt($at: DateTime!, $midnight: DateTime!) { mind(at: $at) { ...TotalsFields } }`,
    [TotalsFields],
  ),
};

export function Totals({ at, skew }: { at: Instant | null; skew: number }) {
  const now = useNow(skew);
  const midnight = startOfDay(at ?? now);
  const { data, busy } = useMind(totals, { midnight: toIso(midnight) }, at);
  const figures = {
    Spans: data && formatCount(data.usage.spans),
    "Model calls": data && formatCount(data.usage.llmCalls),
    Errors: data && formatCount(data.usage.errors),
    Tokens: data && formatTokens(data.usage),
    "Total cost": data && formatCost(data.usage),
    [midnight === startOfDay(now) ? "Today" : formatDay(midnight)]: data && formatCost(data.day),
  };
  return (
    <section className="totals" aria-label="Usage" aria-busy={busy}>
      <dl>
        {Object.entries(figures).map(([name, figure]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{figure ?? "–"}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
