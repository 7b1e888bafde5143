import { type ReactNode, useState } from "react";
import { useMind } from "../api/answers";
import type { VariablesOf } from "../api/graphql";
import { Empty, Unanswered } from "../plain/Empty";
import { usePageKey } from "../shell/keys";
import { place } from "../shell/navigation";
import { Pager, usePages } from "../shell/Pager";
import { useStore } from "../shell/store";
import { formatMoment, fromIso } from "../time/instant";
import { useNow, usePresent } from "../time/present";
import { Bulk } from "./Bulk";
import { type Cursor, useCursor } from "./cursor";
import { OpenAction } from "./OpenAction";
import { Badge, Row } from "./Row";
import { listReading, PAGE, type Pair } from "./readings";
import { nameOf, previewOf, timeLeft } from "./words";

export const LISTS = {
  waiting: {
    criteria: { verdicts: ["PENDING"] },
    empty: ["Nothing waits for you", "When an agent asks before it acts, its request shows here."],
  },
  review: {
    criteria: { unreviewed: true },
    empty: ["Nothing to review", "Actions that were told, suggested or withheld gather here."],
  },
  history: {
    criteria: { answered: true },
    empty: ["Nothing has been decided", "What you approve, reject, endorse or fault is kept here."],
  },
  all: {
    criteria: {},
    empty: ["No agent has asked to act", "Every request shows here, whatever its verdict."],
  },
} satisfies Record<string, { criteria: VariablesOf<typeof listReading.live>; empty: [string, string] }>;

interface Props {
  list: keyof typeof LISTS;
  cursor: Cursor;
  pairs: readonly Pair[];
  decides: boolean;
  head: ReactNode;
}

export function Actions({ list, cursor, pairs, decides, head }: Props) {
  const { at } = useStore(place);
  const clock = useNow(usePresent().skew);
  const now = at ?? clock;
  const pages = usePages(list);
  const asked = useMind(listReading, { ...LISTS[list].criteria, after: pages.after }, at);
  const page = asked.data?.actions;
  const ids = page?.nodes.map(({ id }) => id) ?? [];
  const moveOn = useCursor(ids, cursor);
  const { open } = cursor;

  const [ticks, setTicks] = useState<string[]>([]);
  const ticked = ids.filter((id) => ticks.includes(id));
  const inBulk = list === "review" && decides;
  const tick = (id: string) =>
    setTicks(ticked.includes(id) ? ticked.filter((it) => it !== id) : [...ticked, id]);
  usePageKey("x", ({ repeat }) => inBulk && open && !repeat && tick(open));

  const [title, explanation] = LISTS[list].empty;
  return (
    <>
      <section className="panel" aria-label="Inbox" aria-busy={asked.busy}>
        {head}
        <Unanswered asked={asked} what="actions" />
        {page && ids.length === 0 && pages.index === 0 ? (
          <Empty title={title}>{explanation}</Empty>
        ) : (
          page && (
            <>
              {inBulk && <Bulk listed={ids} ticked={ticked} onTick={setTicks} />}
              <ul className="plain-scroll inbox-list" aria-label="Actions">
                {page.nodes.map((each) => (
                  <Row
                    key={each.id}
                    id={each.id}
                    cursor={cursor}
                    about={each}
                    badge={<Badge story={each} />}
                    detail={previewOf(each)}
                    when={
                      each.verdict === "PENDING" && each.expiresAt
                        ? timeLeft(each.expiresAt, now)
                        : formatMoment(fromIso((each.review ?? each.decision)?.at ?? each.requestedAt))
                    }
                  >
                    {inBulk && (
                      <input
                        type="checkbox"
                        aria-label={`Tick ${nameOf(each)}`}
                        checked={ticked.includes(each.id)}
                        onChange={() => tick(each.id)}
                      />
                    )}
                  </Row>
                ))}
              </ul>
              <Pager pages={pages} size={PAGE} noun="action" labels={["Newer", "Older"]} page={page} />
            </>
          )
        )}
      </section>
      {open === undefined ? (
        <div className="panel" />
      ) : (
        <OpenAction
          key={open}
          id={open}
          pairs={pairs}
          now={now}
          decides={decides}
          onDone={() => (list === "waiting" || list === "review") && moveOn(open)}
          onClose={() => cursor.onOpen(undefined)}
        />
      )}
    </>
  );
}
