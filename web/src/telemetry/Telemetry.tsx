import { useMind } from "../api/answers";
import { graphql } from "../api/graphql";
import { place } from "../shell/navigation";
import { useStore } from "../shell/store";
import { formatDay, startOfDay, toIso } from "../time/instant";
import { useNow } from "../time/present";
import { formatCost, formatCount, formatTokens, UsageFields } from "../usage/figures";
import { census, resources } from "./gauges";
import "./telemetry.css";

const TelemetryFields = graphql(
  `fragment TelemetryFields on Mind {
    organisms { state dormant paused }
    health { cpuPercent memoryUsedBytes memoryTotalBytes diskUsedBytes diskTotalBytes databaseBytes }
    usage { spans llmCalls errors ...UsageFields }
    day: usage(since: $midnight) { ...UsageFields }
  }`,
  [UsageFields],
);

const telemetry = {
  live: graphql(`subscription Telemetry($midnight: DateTime!) { mind { ...TelemetryFields } }`, [
    TelemetryFields,
  ]),
  past: graphql(
    `query TelemetryAt($at: DateTime!, $midnight: DateTime!) { mind(at: $at) { ...TelemetryFields } }`,
    [TelemetryFields],
  ),
};

export function Telemetry({ skew }: { skew: number }) {
  const { at } = useStore(place);
  const now = useNow(skew);
  const midnight = startOfDay(at ?? now);
  const { data, busy } = useMind(telemetry, { midnight: toIso(midnight) }, at);
  const usage = {
    Spans: data && formatCount(data.usage.spans),
    "Model calls": data && formatCount(data.usage.llmCalls),
    Errors: data && formatCount(data.usage.errors),
    Tokens: data && formatTokens(data.usage),
    "Total cost": data && formatCost(data.usage),
    [midnight === startOfDay(now) ? "Today" : formatDay(midnight)]: data && formatCost(data.day),
  };
  return (
    <div className="telemetry" aria-busy={busy}>
      <section aria-label="Activity" className="telemetry-census">
        {census(data?.organisms ?? []).map(([word, count]) => (
          <span key={word} data-census={word}>
            <b>{count}</b> {word}
          </span>
        ))}
      </section>
      {data?.health && (
        <Figures
          name="Resources"
          hint="Of the server's machine, sampled every five minutes"
          figures={resources(data.health)}
        />
      )}
      <Figures name="Usage" hint="Costs are list prices, not a subscription's bill" figures={usage} />
    </div>
  );
}

function Figures(props: { name: string; hint: string; figures: Record<string, string | null | undefined> }) {
  return (
    <section aria-label={props.name} title={props.hint} className={`telemetry-${props.name.toLowerCase()}`}>
      <dl>
        {Object.entries(props.figures).map(([name, figure]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{figure ?? "–"}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
