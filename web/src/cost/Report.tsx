import { graphql, type ResultOf } from "../api/graphql";
import { useCalm } from "../plain/Calm";
import { Empty, Unanswered } from "../plain/Empty";
import { Facts } from "../plain/Facts";
import { nameProject } from "../plain/paths";
import { namePeriod, ZONE } from "../plain/period";
import { place } from "../shell/navigation";
import { formatCount, formatDollars, formatTokens, itemiseTokens, tokensOf } from "../usage/figures";
import { Costliest } from "./Costliest";
import { OverTime } from "./OverTime";
import { amountsOf, formatShare, PARTS, sum } from "./parts";
import { type Group, GroupFields, Ranking, SpentFields, Stack } from "./Ranking";
import { filterOf, type Scope } from "./scope";
import { Waste } from "./Waste";

const ReportQuery = graphql(
  `query CostReport($at: DateTime, $filter: CostFilter, $zone: String!) {
    mind(at: $at) {
      cost(filter: $filter) {
        usage { prompts ...SpentFields }
        unpriced { model calls }
        days: groups(by: DAY, timeZone: $zone, last: 500) { nodes { ...GroupFields } pageInfo { hasPreviousPage } }
        models: groups(by: MODEL, first: 25) { nodes { ...GroupFields } }
        projects: groups(by: PROJECT, first: 25) { nodes { ...GroupFields } }
      }
    }
  }`,
  [SpentFields, GroupFields],
);

type Cost = ResultOf<typeof ReportQuery>["mind"]["cost"];

interface Props {
  scope: Scope;
  today: string;
  projects: string[];
  onNarrow: (change: Partial<Scope>) => void;
}

export function Report({ scope, today, projects, onNarrow }: Props) {
  const filter = filterOf(scope, today);
  const asked = useCalm(ReportQuery, { filter, zone: ZONE });
  const cost = asked.data?.cost;
  if (!cost) return <Unanswered asked={asked} what="cost" />;
  if (cost.usage.llmCalls === 0) {
    return (
      <Empty title="No model call matches">
        <button
          type="button"
          className="button"
          onClick={() => onNarrow({ period: "", project: "", model: "" })}
        >
          Show all that is recorded
        </button>
      </Empty>
    );
  }
  // Their queries read every call, so they are asked again only when the calls have changed.
  const lists = { filter, revision: JSON.stringify(cost.usage) };
  const narrowing = (part: "model" | "project", { label, usage }: Group) => ({
    detail: `${formatCount(usage.llmCalls, "call")} · ${formatTokens(usage)} tokens`,
    onOpen: label ? () => onNarrow({ [part]: label === scope[part] ? "" : label }) : undefined,
  });
  return (
    <div className="plain-scroll cost-report" aria-busy={asked.busy}>
      <Total usage={cost.usage} period={namePeriod(scope.period)} />
      <OverTime
        days={cost.days.nodes}
        cut={cost.days.pageInfo.hasPreviousPage}
        period={scope.period}
        today={today}
        onPeriod={(period) => onNarrow({ period })}
      />
      <Unpriced models={cost.unpriced} />
      <Ranking
        title="By model"
        groups={cost.models.nodes}
        row={(group) => ({ name: group.label ?? "No model named", ...narrowing("model", group) })}
      />
      <Ranking
        title="By project"
        groups={cost.projects.nodes}
        row={(group) => ({
          name: group.label ? nameProject(group.label, projects) : "Outside any project",
          ...narrowing("project", group),
        })}
      />
      <Costliest scope={scope} {...lists} />
      <Waste {...lists} />
    </div>
  );
}

function Total({ usage, period }: { usage: Cost["usage"]; period: string }) {
  const amounts = amountsOf(usage.costParts);
  const total = sum(amounts);
  const input = tokensOf(usage) - usage.outputTokens;
  const facts = {
    Prompts: usage.prompts > 0 && formatCount(usage.prompts),
    "Model calls": formatCount(usage.llmCalls),
    Tokens: <span title={itemiseTokens(usage)}>{formatTokens(usage)}</span>,
    "Input cached": input > 0 && formatShare(usage.cacheReadTokens / input),
  };
  return (
    <section className="cost-card cost-total" aria-label="Total">
      <h3 className="plain-heading">{period}</h3>
      <p>
        <strong>{formatDollars(usage.costUsd)}</strong>
        {usage.costUsd !== null && (
          <span className="plain-note">at list prices{usage.unpricedCalls > 0 && ", + unpriced calls"}</span>
        )}
      </p>
      <Facts className="cost-facts" facts={facts} />
      <Stack amounts={amounts} of={total} />
      <ul aria-label="Parts of the cost">
        {PARTS.map(({ key, name, colour }, index) => {
          const amount = amounts[index];
          return amount ? (
            <li key={key}>
              <i style={{ background: colour }} />
              <span className="clip">{name}</span>
              <span>{formatDollars(amount)}</span>
              <span className="cost-share">{formatShare(amount / total)}</span>
            </li>
          ) : null;
        })}
      </ul>
    </section>
  );
}

function Unpriced({ models }: { models: Cost["unpriced"] }) {
  if (models.length === 0) return null;
  const calls = sum(models.map(({ calls }) => calls));
  // A recorded name could be anything, and this line is meant to be pasted into a shell.
  const example = models.find(({ model }) => model && /^\w[\w.:/@-]*$/.test(model))?.model ?? "MODEL";
  const { workspace } = place.get();
  const option = workspace && workspace !== "default" ? ` -w ${workspace}` : "";
  return (
    <section className="cost-card cost-unpriced" aria-label="Unpriced calls">
      <p>
        <strong>{formatCount(calls, "call")} could not be priced:</strong>{" "}
        {models.map(({ model, calls }) => `${model ?? "no model named"} (${formatCount(calls)})`).join(", ")}.
      </p>
      <p className="plain-note">
        Either the model has no rate, or the calls report no tokens. A rate, in dollars per million tokens,
        also prices past calls:{" "}
        <code>{`mindscape price set ${example} --input 0.50 --output 2${option}`}</code>
      </p>
    </section>
  );
}
