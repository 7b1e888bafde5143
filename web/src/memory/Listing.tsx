import type { ReactNode } from "react";
import { graphql } from "../api/graphql";
import { useInView } from "../plain/arrival";
import { Unanswered } from "../plain/Empty";
import { Search } from "../plain/Search";
import { Pager, usePages } from "../shell/Pager";
import { formatCount } from "../usage/figures";
import { archivedOf } from "./Archive";
import { useMemory, useVisit } from "./asking";
import { Communities } from "./Communities";
import { Dot, type Named, NamedFields, openEntity } from "./Dot";
import { type Filters, useMemoryFilters } from "./filters";
import { KINDS } from "./kinds";
import { Message, MessageFields } from "./Message";
import { Recalled } from "./Recalled";

const PER_PAGE = { entities: 50, matches: 6, messages: 20 };

const EntitiesQuery = graphql(
  `query MemoryEntities(
    $at: DateTime, $scope: String!, $search: String, $kinds: [EntityKind!], $tier: Tier, $first: Int!, $after: String,
    $archived: Boolean
  ) {
    mind(at: $at) {
      entities(
        scope: $scope, search: $search, kinds: $kinds, tier: $tier, archived: $archived, first: $first, after: $after
      ) {
        totalCount
        pageInfo { hasNextPage endCursor }
        nodes { ...MemoryNamed mentionCount pinned archived }
      }
    }
  }`,
  [NamedFields],
);

const MessagesQuery = graphql(
  `query MemoryMessages($at: DateTime, $scope: String!, $archived: Boolean, $first: Int!, $after: String) {
    mind(at: $at) {
      episodes(scope: $scope, archived: $archived, first: $first, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes { ...MemoryMessage }
      }
    }
  }`,
  [MessageFields],
);

export function useEntities(filters: Filters, first: number, after: string | null = null) {
  const { text, kind, tier } = filters;
  const archived = archivedOf(filters);
  return useMemory(EntitiesQuery, { search: text, kinds: kind && [kind], tier, archived, first, after });
}

/** Entities, communities or messages; for a search, some entities and some messages. */
export function Listing({ open }: { open: string | null }) {
  const [filters, change] = useMemoryFilters();
  const tab = (label: string, list: Filters["list"]) => (
    <button type="button" aria-pressed={filters.list === list} onClick={() => change({ list })}>
      {label}
    </button>
  );
  return (
    <div className="panel memory-listing">
      <div className="memory-search">
        <Search
          label="Search memory"
          hint="A name, or a question"
          value={filters.text ?? ""}
          onChoose={(text) => change({ text: text || undefined })}
        />
        {!filters.text && (
          <div className="memory-tabs">
            {tab("Entities", undefined)}
            {tab("Communities", "communities")}
            {tab("Messages", "messages")}
          </div>
        )}
      </div>
      {filters.text ? (
        <div className="plain-scroll">
          <Entities filters={filters} open={open} size={PER_PAGE.matches} />
          <Recalled query={filters.text} kind={filters.kind} />
        </div>
      ) : filters.list === "communities" ? (
        <Communities />
      ) : filters.list ? (
        <Messages archived={archivedOf(filters)} />
      ) : (
        <Entities filters={filters} open={open} size={PER_PAGE.entities} />
      )}
    </div>
  );
}

function Entities({ filters, open, size }: { filters: Filters; open: string | null; size: number }) {
  const pages = usePages(JSON.stringify([filters.text, filters.kind, filters.tier, filters.archived]));
  const asked = useEntities(filters, size, pages.after);
  const page = asked.data?.entities;
  // A question is seldom a name, and the recalled messages need the room.
  if (filters.text && !page?.totalCount && pages.index === 0) return null;
  return (
    <section className="memory-list" aria-label="Entities" aria-busy={asked.busy}>
      {filters.text && <h2 className="plain-heading">Entities</h2>}
      <Unanswered asked={asked} what="entities" />
      {page?.totalCount === 0 && <p className="placeholder">No entities here.</p>}
      <ul className="plain-scroll" key={pages.after}>
        {page?.nodes.map((entity) => (
          <EntityRow key={entity.id} entity={entity} current={entity.id === open}>
            {entity.pinned ? "pinned · " : ""}
            {entity.archived ? "archived · " : ""}
            {formatCount(entity.mentionCount, "mention")}
          </EntityRow>
        ))}
      </ul>
      {page && (page.pageInfo.hasNextPage || pages.index > 0) && (
        <Pager pages={pages} size={size} noun="entity" labels={["Previous", "Next"]} page={page} />
      )}
    </section>
  );
}

interface RowProps {
  entity: Named & { archived: boolean };
  current: boolean;
  children: ReactNode;
}

function EntityRow({ entity, current, children }: RowProps) {
  const { scope } = useVisit();
  return (
    <li ref={useInView(current)}>
      <button
        type="button"
        className="plain-row memory-row"
        aria-current={current}
        data-archived={entity.archived}
        onClick={() => openEntity(scope, entity.id)}
      >
        <Dot {...entity} />
        <span className="clip">{entity.name}</span>
        <small>
          {KINDS[entity.kind].label} · {entity.tier} · {children}
        </small>
      </button>
    </li>
  );
}

function Messages({ archived }: { archived: boolean | undefined }) {
  const pages = usePages(String(archived));
  const asked = useMemory(MessagesQuery, { archived, first: PER_PAGE.messages, after: pages.after });
  const page = asked.data?.episodes;
  return (
    <section className="memory-list" aria-label="Messages" aria-busy={asked.busy}>
      <Unanswered asked={asked} what="messages" />
      {page?.nodes.length === 0 && <p className="placeholder">No messages here.</p>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else to focus. */}
      <ul className="plain-scroll" key={pages.after} tabIndex={0}>
        {page?.nodes.map((episode) => (
          <Message key={episode.position} episode={episode} />
        ))}
      </ul>
      {page && (
        <Pager
          pages={pages}
          size={PER_PAGE.messages}
          noun="message"
          labels={["Newer", "Older"]}
          page={page}
        />
      )}
    </section>
  );
}
