import { graphql, type ResultOf } from "../api/graphql";
import { useCommander, useRevision } from "../memory/asking";
import { Refusal } from "../memory/Dialog";
import { passageOf } from "../memory/passage";
import { useCalm } from "../plain/Calm";
import { Unanswered } from "../plain/Empty";
import { PageLink } from "../plain/PageLink";
import { Pager, usePages } from "../shell/Pager";
import { writePlace } from "../shell/place";
import type { Count } from "./Diary";

const PAGE = 10;
const QUOTED = 140;

const DeedsQuery = graphql(`
  query DreamItems($at: DateTime, $day: Date!, $kind: DreamCountKind!, $first: Int!, $after: String) {
    mind(at: $at) { dream(day: $day) { count(kind: $kind) {
      items(first: $first, after: $after) {
        totalCount
        pageInfo { hasNextPage endCursor }
        nodes {
          deed scope entityId otherId otherName reason undone
          entity { id name }
          episode { position speaker text }
          community { size members(first: 8) { nodes { id name } } }
        }
      }
    } } }
  }
`);

const UndoDeed = graphql(`mutation UndoDeed($input: UndoDeedInput!) {
  receipt: undoDeed(input: $input) { errors { message } }
}`);

type Dream = NonNullable<ResultOf<typeof DeedsQuery>["mind"]["dream"]>;
type Item = NonNullable<Dream["count"]>["items"]["nodes"][number];

/** The memories behind one count. */
export function Deeds({
  day,
  count: { kind, phrase },
  undoes,
}: {
  day: string;
  count: Count;
  undoes: boolean;
}) {
  const pages = usePages(kind);
  const asked = useCalm(DeedsQuery, { day, kind, first: PAGE, after: pages.after }, useRevision());
  const page = asked.data?.dream?.count?.items;
  return (
    <div className="diary-deeds" aria-busy={asked.busy}>
      <Unanswered asked={asked} what="memories" />
      <ul aria-label={phrase}>
        {page?.nodes.map((item) => (
          <li key={[item.deed, item.entityId, item.otherId, item.episode?.position].join()}>
            <p>{kind === "BACKUPS" ? "A backup was made and checked." : <Memories item={item} />}</p>
            {item.undone && <span className="plain-note">Undone</span>}
            {undoes && !item.undone && (kind === "MERGED" || kind === "PROMOTED") && <Undo item={item} />}
          </li>
        ))}
      </ul>
      {page && Number(page.totalCount) > PAGE && (
        <Pager pages={pages} size={PAGE} noun="item" labels={["Previous", "Next"]} page={page} />
      )}
    </div>
  );
}

function Memories({ item: { scope, entity, episode, community, otherName, reason } }: { item: Item }) {
  const where = scope && scope !== "default" && <small className="plain-note"> in {scope}</small>;
  if (scope && episode) {
    const filters = { "memory.scope": scope, "memory.message": String(episode.position) };
    const { quoted, after } = passageOf(episode.text, 0, QUOTED);
    return (
      <>
        {episode.speaker && `${episode.speaker}: `}
        <PageLink className="plain-link" to={writePlace({ view: "memory", filters })}>
          {quoted}
          {after}
        </PageLink>
        {where}
      </>
    );
  }
  if (scope && community) {
    const { nodes } = community.members;
    return (
      <>
        {nodes.map((member, index) => (
          <span key={member.id}>
            {index > 0 && ", "}
            <Named scope={scope} {...member} />
          </span>
        ))}
        {community.size > nodes.length && ` and ${community.size - nodes.length} more`}
        {where}
      </>
    );
  }
  if (!scope || !entity) return <span className="plain-note">Erased, or beyond this token.</span>;
  return (
    <>
      {otherName && `${otherName} into `}
      <Named scope={scope} {...entity} />
      {where} {reason && <small className="plain-note">{reason}</small>}
    </>
  );
}

function Named({ scope, id, name }: { scope: string; id: string; name: string }) {
  return (
    <PageLink
      className="plain-link"
      to={writePlace({ view: "memory", selection: [{ kind: "entity", scope, id }] })}
    >
      {name}
    </PageLink>
  );
}

function Undo({ item: { deed, entity, entityId, otherId } }: { item: Item }) {
  const { run, busy, refusal } = useCommander();
  if (!entity || !entityId) return null;
  return (
    <>
      <button
        type="button"
        className="button"
        disabled={busy}
        onClick={() => run(UndoDeed, { deed, entity: entityId, other: otherId })}
      >
        Undo
      </button>
      <Refusal text={refusal} />
    </>
  );
}
