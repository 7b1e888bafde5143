import { graphql, type ResultOf } from "../api/graphql";
import { useCalm } from "../plain/Calm";
import { Unanswered } from "../plain/Empty";
import { nameProject } from "../plain/paths";
import { UNFILTERED, useRunFilter } from "../runs/choices";
import { go } from "../shell/navigation";
import { formatDay, fromIso } from "../time/instant";
import { formatCount } from "../usage/figures";
import { useLead } from "./leads";
import { GroupFields, Ranking } from "./Ranking";
import type { Filter, Scope } from "./scope";

const CostliestFields = graphql(
  "fragment CostliestFields on CostGroup { project run { id startedAt } trace { id startedAt } ...GroupFields }",
  [GroupFields],
);

const CostliestQuery = graphql(
  `query Costliest($at: DateTime, $filter: CostFilter) {
    mind(at: $at) {
      cost(filter: $filter) {
        runs: groups(by: RUN, first: 15) { nodes { ...CostliestFields } }
        prompts: groups(by: PROMPT, first: 15) { nodes { ...CostliestFields } }
        branches: groups(by: BRANCH, first: 15) { nodes { ...CostliestFields } }
        subagents: groups(by: SUBAGENT, first: 15) { nodes { ...CostliestFields } }
      }
    }
  }`,
  [CostliestFields],
);

type Costly = ResultOf<typeof CostliestFields>;

export function Costliest({ scope, filter, revision }: { scope: Scope; filter: Filter; revision: string }) {
  const asked = useCalm(CostliestQuery, { filter }, revision);
  const lead = useLead();
  const [, setRunFilter] = useRunFilter();
  const cost = asked.data?.cost;
  if (!cost) return <Unanswered asked={asked} what="costliest runs" />;
  const named = ({ nodes }: { nodes: Costly[] }) => nodes.filter(({ key }) => key !== null);
  const row = (group: Costly) => ({ ...describe(group), onOpen: () => lead(group.run?.id, group.trace?.id) });
  const branchRow = (group: Costly) => ({
    ...describe(group),
    onOpen: () => {
      setRunFilter({ ...UNFILTERED, ...scope, project: group.project ?? "", branch: group.label ?? "" });
      go({ view: "runs", run: null, against: null });
    },
  });
  return (
    <div className="cost-lists" aria-busy={asked.busy}>
      <Ranking title="Costliest runs" groups={named(cost.runs)} row={row} />
      <Ranking title="Costliest prompts" groups={named(cost.prompts)} row={row} />
      <Ranking title="Costliest branches" groups={named(cost.branches)} row={branchRow} />
      <Ranking title="Costliest subagents" groups={named(cost.subagents)} row={row} />
    </div>
  );
}

function describe({ label, project, run, trace, usage }: Costly) {
  const began = (trace ?? run)?.startedAt;
  const facts = [
    began && formatDay(fromIso(began)),
    project && nameProject(project),
    formatCount(usage.llmCalls, "call"),
  ];
  return { name: label || "Untitled", detail: facts.filter(Boolean).join(" · ") };
}
