import { useMemo, useState } from "react";
import { useAnswer } from "../api/answers";
import { graphql, type ResultOf } from "../api/graphql";
import { fromIso, type Instant, toIso } from "./instant";
import { endOf } from "./neighbours";
import { heatOf, type Row } from "./rows";
import { BELOW, isFine, type Scope } from "./scope";

const Bucket = graphql(`
  fragment Bucket on TimelineBucket {
    id level label summary startsAt endsAt
    usage { spans errors }
    organisms { name }
    span { traceId spanId kind status organism startedAt endedAt durationMs }
  }
`);

// A long list is read as a page on each side of a pivot, so it costs the same wherever one is in it.
const ListingQuery = graphql(
  `query Listing(
    $level: TimelineLevel!, $within: ID, $zone: String!,
    $since: DateTime, $pivot: DateTime, $until: DateTime, $split: Boolean!
  ) {
    mind {
      organisms { id name label creature zone }
      earlier: timeline(
        level: $level, within: $within, timeZone: $zone, since: $since, until: $pivot, last: 100
      ) @include(if: $split) { nodes { ...Bucket } pageInfo { hasPreviousPage } }
      later: timeline(
        level: $level, within: $within, timeZone: $zone, since: $pivot, until: $until, first: 100
      ) { nodes { ...Bucket } pageInfo { hasNextPage } }
    }
  }`,
  [Bucket],
);

const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

export interface Listing {
  rows: readonly Row[];
  /** The rows are not yet those of this scope. */
  stale: boolean;
  /** Known to hold nothing, as opposed to not loaded. */
  empty: boolean;
  hasEarlier: boolean;
  hasLater: boolean;
  labels: ReadonlyMap<string, string>;
  turnTo: (pivot: Instant) => void;
}

/** What lies in a scope, as the present knows it. */
export function useListing(scope: Scope, instant: Instant, revision: string): Listing {
  const name = scope.level === "MILESTONE" ? scope.id : `${scope.level} ${scope.from}`;
  const [turned, setTurned] = useState<{ name: string; pivot: Instant } | null>(null);
  const pivot = turned?.name === name ? turned.pivot : null;
  const bounded = scope.level !== "ALL" && scope.level !== "MILESTONE";
  const since = bounded ? toIso(scope.from) : null;
  const { data, busy } = useAnswer(
    ListingQuery,
    {
      level: BELOW[scope.level],
      within: scope.level === "MILESTONE" ? scope.id : null,
      zone: ZONE,
      since,
      pivot: pivot === null ? since : toIso(pivot),
      until: bounded ? toIso(scope.to) : null,
      split: pivot !== null,
    },
    revision,
  );
  const [answered, setAnswered] = useState("");
  if (!busy && answered !== name) setAnswered(name);

  const stale = answered !== name;
  const listing = useMemo(
    () => ({
      rows: data ? rowsOf(data.mind) : [],
      stale,
      empty: !stale && data?.mind.later.nodes.length === 0 && !data.mind.earlier?.nodes.length,
      hasEarlier: data?.mind.earlier?.pageInfo.hasPreviousPage ?? false,
      hasLater: data?.mind.later.pageInfo.hasNextPage ?? false,
      labels: new Map(data?.mind.organisms.map((organism) => [organism.name, organism.label])),
      turnTo: (to: Instant) => setTurned({ name, pivot: to }),
    }),
    [data, stale, name],
  );

  // The page follows the instant only when that moves, so that one can also leaf away from it.
  const [followed, setFollowed] = useState("");
  if (!busy && isFine(scope) && followed !== `${name} ${instant}`) {
    setFollowed(`${name} ${instant}`);
    const { rows, hasEarlier, hasLater } = listing;
    const [first, last] = [rows[0]?.from ?? instant, rows.at(-1)?.from ?? instant];
    if ((hasEarlier && instant <= first) || (hasLater && instant >= last)) {
      setTurned({ name, pivot: bounded ? Math.min(instant, scope.to - 1) : instant });
    }
  }
  return listing;
}

/** A micro-step is always one span, so its heat is its length. */
function weightOf({ level, usage, span }: Pick<ResultOf<typeof Bucket>, "level" | "usage" | "span">): number {
  return level === "MICRO_STEP" ? (span?.durationMs ?? 0) : usage.spans;
}

function rowsOf({ organisms, earlier, later }: ResultOf<typeof ListingQuery>["mind"]): Row[] {
  // A milestone that goes on across the pivot is on both pages.
  const buckets = [
    ...new Map([...(earlier?.nodes ?? []), ...later.nodes].map((each) => [each.id, each])).values(),
  ];
  const most = Math.max(...buckets.map(weightOf));
  const named = new Map(organisms.map((organism) => [organism.name, organism]));
  return buckets
    .map(({ id, level, label, summary, startsAt, endsAt, usage, organisms: [busiest], span }) => ({
      id,
      level,
      label,
      summary,
      span,
      from: fromIso(startsAt),
      to: span ? endOf(span) + 1 : fromIso(endsAt ?? startsAt),
      spans: usage.spans,
      errors: usage.errors,
      heat: heatOf(weightOf({ level, usage, span }), most),
      organism: named.get(span?.organism ?? busiest?.name ?? ""),
    }))
    .sort((one, other) => one.from - other.from);
}
