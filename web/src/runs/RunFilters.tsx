import { useState } from "react";
import { graphql } from "../api/graphql";
import { useCalm } from "../plain/Calm";
import { Choice, PeriodChoice } from "../plain/Choice";
import { nameProject } from "../plain/paths";
import { ZONE } from "../plain/period";
import { Search } from "../plain/Search";
import { STATUSES } from "../traces/Status";
import { type RunFilter, useRunFilter } from "./choices";

const RunChoices = graphql(`
  query RunChoices($at: DateTime, $zone: String!) {
    mind(at: $at) {
      organisms { name own }
      models: usageBy(by: MODEL) { key }
      cost { groups(by: PROJECT, first: 200) { nodes { key: label } } }
      timeline(level: MONTH, timeZone: $zone, last: 60) { nodes { id } }
    }
  }
`);

export function RunFilters({ newest }: { newest: string | undefined }) {
  const [filter, setFilter] = useRunFilter();
  // The choices are asked for again only when a run has begun, or somebody reaches for them.
  const [visits, setVisits] = useState(0);
  const { data } = useCalm(RunChoices, { zone: ZONE }, `${newest} ${visits}`);
  const projects = data?.cost.groups.nodes.flatMap(({ key }) => key ?? []).sort() ?? [];
  const part = (name: keyof RunFilter) => ({
    value: filter[name],
    onChoose: (value: string) => setFilter({ ...filter, [name]: value }),
  });
  return (
    <search
      className="runs-filters"
      onFocus={(event) => event.currentTarget.contains(event.relatedTarget) || setVisits(visits + 1)}
    >
      <h2>Runs</h2>
      <Search label="Search runs" hint="Search prompts, tools and results" {...part("text")} />
      <div>
        <Choice
          label="Status"
          any="Any status"
          options={Object.keys(STATUSES)}
          name={(status) => STATUSES[status as keyof typeof STATUSES].label}
          {...part("status")}
        />
        <Choice
          label="Organism"
          any="Any organism"
          options={data?.organisms.filter(({ own }) => !own).map(({ name }) => name) ?? []}
          {...part("agent")}
        />
        <PeriodChoice months={data?.timeline.nodes.map(({ id }) => id) ?? []} {...part("period")} />
        <Choice
          label="Project"
          any="Any project"
          options={projects}
          name={(path) => nameProject(path, projects)}
          {...part("project")}
        />
        <Choice
          label="Model"
          any="Any model"
          options={data?.models.flatMap(({ key }) => key ?? []).sort() ?? []}
          {...part("model")}
        />
        {filter.branch && <Choice label="Branch" any="Any branch" options={[]} {...part("branch")} />}
      </div>
    </search>
  );
}
