import { Fragment } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { useCalm } from "../plain/Calm";
import { Unanswered } from "../plain/Empty";
import { Pager, usePages } from "../shell/Pager";
import { useAddress } from "./address";
import { type Cause, Causes } from "./Causes";
import { formatShare } from "./words";

const CHANGES = 50;

const DimensionsQuery = graphql(`
  query Dimensions($at: DateTime, $agent: String!) {
    mind(at: $at) {
      dimensions(agent: $agent) {
        key title direction question formula value favourable cases
        changes(first: 40) { nodes { value } }
      }
    }
  }
`);

const ChangesQuery = graphql(`
  query DimensionChanges($at: DateTime, $agent: String!, $key: DimensionKey!, $first: Int!, $after: String) {
    mind(at: $at) {
      dimension(agent: $agent, key: $key) {
        changes(first: $first, after: $after) {
          pageInfo { hasNextPage endCursor }
          nodes { at position favourable cause previousValue value overrideId action { id } }
        }
      }
    }
  }
`);

type Dimension = ResultOf<typeof DimensionsQuery>["mind"]["dimensions"][number];

export function Dimensions({ agent }: { agent: string }) {
  const asked = useCalm(DimensionsQuery, { agent });
  const [address, setAddress] = useAddress();
  if (!asked.data) return <Unanswered asked={asked} what="dimensions" />;
  const { dimensions } = asked.data;
  const headings = {
    OWNER_TO_AGENT: `What the owner can expect of ${agent}`,
    AGENT_TO_OWNER: `What ${agent} can expect of the owner`,
  };
  return (
    <div className="plain-scroll trust-body" aria-busy={asked.busy}>
      {Object.entries(headings).map(([direction, heading]) => (
        <section key={direction} className="trust-card trust-dimensions" aria-label={heading}>
          <h3>{heading}</h3>
          {dimensions
            .filter((each) => each.direction === direction)
            .map((each) => {
              const dimension = each.key.toLowerCase();
              const open = address.dimension === dimension;
              return (
                <Fragment key={dimension}>
                  <Row
                    of={each}
                    open={open}
                    onToggle={() => setAddress(open ? { agent } : { agent, dimension })}
                  />
                  {open && <Changes agent={agent} of={each} />}
                </Fragment>
              );
            })}
        </section>
      ))}
      <p className="plain-note">Each rests on its latest 100 marks. None bears on a score or a tier.</p>
    </div>
  );
}

function Row({ of, open, onToggle }: { of: Dimension; open: boolean; onToggle: () => void }) {
  return (
    <button type="button" className="plain-row trust-dimension" aria-expanded={open} onClick={onToggle}>
      <span>
        <strong>{of.title}</strong> {of.question}
        <span className="plain-note">{of.formula}</span>
      </span>
      <Trend values={of.changes.nodes.map(({ value }) => value ?? 0).reverse()} />
      {of.value === null ? (
        <span className="plain-note">{formatShare(null)}</span>
      ) : (
        <span>
          <strong>{formatShare(of.value)}</strong>{" "}
          <span className="plain-note">
            {of.favourable} of {of.cases}
          </span>
        </span>
      )}
    </button>
  );
}

/** The value after each of its latest changes, from 0 at the foot to 1 at the top. */
function Trend({ values }: { values: number[] }) {
  const points = values.map((value, index) => `${(100 * index) / (values.length - 1)},${29 - 28 * value}`);
  return (
    <svg className="trust-trend" viewBox="0 0 100 30" preserveAspectRatio="none" aria-hidden>
      {values.length > 1 && <polygon points={`0,30 ${points.join(" ")} 100,30`} />}
      {values.length > 1 && <polyline points={points.join(" ")} />}
    </svg>
  );
}

function Changes({ agent, of: { key } }: { agent: string; of: Dimension }) {
  const pages = usePages("");
  const asked = useCalm(ChangesQuery, { agent, key, first: CHANGES, after: pages.after });
  const [address, setAddress] = useAddress();
  const changes = asked.data?.dimension.changes;
  if (!changes) return <Unanswered asked={asked} what="changes" />;
  if (changes.nodes.length === 0)
    return <p className="placeholder">Nothing has counted for or against it.</p>;
  const causes = changes.nodes.map(
    ({ cause, favourable, previousValue, value, action, ...rest }): Cause => ({
      ...rest,
      tone: favourable ? "good" : "bad",
      sentence: cause,
      result: `${previousValue === null || previousValue === value ? "" : `${formatShare(previousValue)} → `}${formatShare(value)}`,
      actionId: action?.id,
    }),
  );
  return (
    <Causes causes={causes} open={address.event} onOpen={(event) => setAddress({ ...address, event })}>
      <Pager pages={pages} size={CHANGES} noun="change" labels={["Newer", "Older"]} page={changes} />
    </Causes>
  );
}
