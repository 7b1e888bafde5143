import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql";
import { Pager, usePages } from "../shell/Pager";
import { formatCount } from "../usage/figures";
import { useMemory, useVisit } from "./asking";
import { SplitEntity } from "./commands";
import { Dialog, Field, Option } from "./Dialog";
import { type Named, openEntity } from "./Dot";
import { Message, MessageFields } from "./Message";
import { Part } from "./Part";
import { passageOf } from "./passage";

const PER_PAGE = 5;

const MentionsQuery = graphql(
  `query MemoryMentions($at: DateTime, $scope: String!, $id: ID!, $first: Int!, $after: String) {
    mind(at: $at) {
      entity(scope: $scope, id: $id) {
        mentions(first: $first, after: $after) {
          totalCount
          pageInfo { hasNextPage endCursor }
          nodes { id start end episode { ...MemoryMessage } }
        }
      }
    }
  }`,
  [MessageFields],
);

function useMentions(id: string) {
  const pages = usePages(id);
  const page = useMemory(MentionsQuery, { id, first: PER_PAGE, after: pages.after }).data?.entity?.mentions;
  const pager: ReactNode = page && (page.pageInfo.hasNextPage || pages.index > 0) && (
    <Pager pages={pages} size={PER_PAGE} noun="mention" labels={["Newer", "Older"]} page={page} />
  );
  return { mentions: page?.nodes ?? [], count: page?.totalCount ?? 0, pager };
}

/** The messages that mention an entity. */
export function Sources({ id }: { id: string }) {
  const { mentions, count, pager } = useMentions(id);
  if (count === 0) return null;
  return (
    <Part title="Sources" figure={formatCount(count)}>
      <ul>
        {mentions.map((mention) => (
          <Message key={mention.id} episode={mention.episode} quoted={mention} />
        ))}
      </ul>
      {pager}
    </Part>
  );
}

export function Split({ entity, onClose }: { entity: Named; onClose: () => void }) {
  const { scope } = useVisit();
  const { mentions, count, pager } = useMentions(entity.id);
  const [leaving, setLeaving] = useState<string[]>([]);
  const [name, setName] = useState("");
  const toggle = (id: string) =>
    setLeaving(leaving.includes(id) ? leaving.filter((each) => each !== id) : [...leaving, id]);
  return (
    <Dialog
      title={`Split ${entity.name}`}
      verb={leaving.length > 0 ? `Split off ${formatCount(leaving.length, "mention")}` : "Split"}
      ready={leaving.length > 0 && leaving.length < count}
      onClose={onClose}
      onSubmit={async (run) => {
        const receipt = await run(SplitEntity, {
          scope,
          id: entity.id,
          mentions: leaving,
          name: name.trim() || null,
        });
        if (receipt?.entity) openEntity(scope, receipt.entity);
        return receipt;
      }}
    >
      <p className="plain-note">Tick the mentions that mean someone or something else. At least one stays.</p>
      <div>
        {mentions.map(({ id, start, end, episode }) => {
          const { before, quoted, after } = passageOf(episode.text, start, end);
          return (
            <Option key={id} checked={leaving.includes(id)} onChange={() => toggle(id)}>
              <span className="memory-text">
                {before}
                <mark>{quoted}</mark>
                {after}
              </span>
            </Option>
          );
        })}
        {pager}
      </div>
      <Field label="A name for the new entity, if it has another" value={name} onChange={setName} />
    </Dialog>
  );
}
