import { useState } from "react";
import { graphql } from "../api/graphql";
import { Unanswered } from "../plain/Empty";
import { Pager, usePages } from "../shell/Pager";
import { formatDay, fromIso } from "../time/instant";
import { formatCount } from "../usage/figures";
import { useMemory } from "./asking";
import { EntityLink, type Named, NamedFields } from "./Dot";
import type { Entity } from "./entity";
import { Part } from "./Part";
import "./communities.css";

const PER_PAGE = 10;
const AT_FIRST = 8;
const MOST = 100;

const CommunitiesQuery = graphql(
  `query MemoryCommunities($at: DateTime, $scope: String!, $first: Int!, $members: Int!, $after: String) {
    mind(at: $at) {
      communities(scope: $scope, first: $first, after: $after) {
        totalCount
        pageInfo { hasNextPage endCursor }
        nodes { id name size formedAt members(first: $members) { nodes { ...MemoryNamed } } }
      }
    }
  }`,
  [NamedFields],
);

const MembersQuery = graphql(
  `query MemoryMembers($at: DateTime, $scope: String!, $id: ID!, $first: Int!) {
    mind(at: $at) {
      community(scope: $scope, id: $id) { members(first: $first) { nodes { ...MemoryNamed } } }
    }
  }`,
  [NamedFields],
);

interface Community {
  id: string;
  size: number;
  members: { nodes: Named[] };
}

export function Communities() {
  const pages = usePages("");
  const asked = useMemory(CommunitiesQuery, { first: PER_PAGE, members: AT_FIRST, after: pages.after });
  const page = asked.data?.communities;
  return (
    <section className="memory-list" aria-label="Communities" aria-busy={asked.busy}>
      <Unanswered asked={asked} what="communities" />
      {page?.totalCount === 0 && (
        <p className="placeholder">
          No communities yet. A night finds them among what is mentioned together.
        </p>
      )}
      <ul className="plain-scroll" key={pages.after}>
        {page?.nodes.map((community) => (
          <li key={community.id} className="memory-community">
            <h3>{community.name}</h3>
            <p className="plain-note">
              {formatCount(community.size, "member")} · since {formatDay(fromIso(community.formedAt))}
            </p>
            <Members community={community} />
          </li>
        ))}
      </ul>
      {page && (page.pageInfo.hasNextPage || pages.index > 0) && (
        <Pager pages={pages} size={PER_PAGE} noun="group" labels={["Previous", "Next"]} page={page} />
      )}
    </section>
  );
}

export function CommunityPart({ entity: { community } }: { entity: Entity }) {
  if (!community) return null;
  return (
    <Part title="Community" figure={formatCount(community.size, "member")}>
      <p className="memory-community-name">{community.name}</p>
      <Members community={community} />
    </Part>
  );
}

function Members({ community }: { community: Community }) {
  const [all, showAll] = useState(false);
  return (
    <div className="memory-chips">
      {all ? <AllMembers community={community} /> : <Chips members={community.members.nodes} />}
      {community.size > community.members.nodes.length && (
        <button
          type="button"
          className="memory-quiet-button"
          aria-expanded={all}
          onClick={() => showAll(!all)}
        >
          {all ? "Fewer" : "More"}
        </button>
      )}
    </div>
  );
}

function AllMembers({ community }: { community: Community }) {
  const asked = useMemory(MembersQuery, { id: community.id, first: MOST });
  const members = (asked.data?.community ?? community).members.nodes;
  return (
    <>
      <Chips members={members} />
      {community.size > members.length && (
        <span className="plain-note">and {formatCount(community.size - members.length)} more</span>
      )}
    </>
  );
}

const Chips = ({ members }: { members: Named[] }) =>
  members.map((member) => <EntityLink key={member.id} entity={member} />);
