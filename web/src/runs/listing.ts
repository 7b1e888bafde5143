import { useState } from "react";
import { graphql, type ResultOf, type VariablesOf } from "../api/graphql";
import { useCalm, useMoment } from "../plain/Calm";
import { boundsOf, todayAt } from "../plain/period";
import { usePages } from "../shell/Pager";
import { UsageFields } from "../usage/figures";
import { useRunFilter } from "./choices";

export const RUNS_PER_PAGE = 30;

const RunsQuery = graphql(
  `query Runs($at: DateTime, $filter: TraceFilter, $first: Int, $after: String) {
    mind(at: $at) {
      beganAt
      runs(filter: $filter, first: $first, after: $after) {
        nodes { id title project branch status startedAt traceCount errorCount usage { ...UsageFields } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }`,
  [UsageFields],
);

export type ListedRun = ResultOf<typeof RunsQuery>["mind"]["runs"]["nodes"][number];
export type Listing = ReturnType<typeof useListing>;

export function useListing() {
  const [{ period, ...parts }] = useRunFilter();
  const filter = {
    ...Object.fromEntries(Object.entries(parts).filter(([, value]) => value)),
    ...boundsOf(period, todayAt(useMoment().at)),
  } as VariablesOf<typeof RunsQuery>["filter"];
  const pages = usePages(JSON.stringify(filter));
  const asked = useCalm(RunsQuery, { filter, first: RUNS_PER_PAGE, after: pages.after });

  // It stays while it is listed, so that a newer run does not take the place of one that is being read.
  const [opening, setOpening] = useState<string | null>(null);
  const ids = asked.data?.runs.nodes.map(({ id }) => id) ?? [];
  const fitting = ids.find((id) => id === opening) ?? ids[0] ?? null;
  if (fitting !== opening) setOpening(fitting);

  return { asked, pages, opening };
}
