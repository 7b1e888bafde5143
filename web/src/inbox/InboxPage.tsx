import { useCallback, useState } from "react";
import type { Access } from "../access/SignedIn";
import { useMind } from "../api/answers";
import { Calm, useCalm, useMoment } from "../plain/Calm";
import { anything, useFilters } from "../plain/filters";
import { place } from "../shell/navigation";
import { useStore } from "../shell/store";
import { formatCount } from "../usage/figures";
import { Actions } from "./Actions";
import { Promotions, proposalsOf } from "./Promotions";
import { countReading, PairsQuery } from "./readings";
import { AnnounceContext } from "./sending";
import "./inbox.css";

const PAUSE_MS = 1000;

const TABS = {
  waiting: "Waiting",
  review: "To review",
  promotions: "Promotions",
  history: "Decided",
  all: "All",
};
type Tab = keyof typeof TABS;

const CHECKS = { list: (list: string) => Object.hasOwn(TABS, list), open: anything };

export default function InboxPage({ access }: { access: Access }) {
  return (
    <Calm pauseMs={PAUSE_MS}>
      <Inbox role={access.viewer.role} />
    </Calm>
  );
}

function Inbox({ role }: { role: Access["viewer"]["role"] }) {
  const { at } = useStore(place);
  const live = useMoment().at === null && at === null;
  const [{ list, open }, choose] = useFilters("inbox", CHECKS);
  const tab = (list ?? "waiting") as Tab;
  const onOpen = useCallback((open: string | undefined) => choose({ list, open }), [choose, list]);
  const [news, announce] = useState("");

  const trusts = useCalm(PairsQuery, {});
  const pairs = trusts.data?.trusts ?? [];
  const counted = useMind(countReading, {}, at).data;
  const counts: Partial<Record<Tab, number>> = {
    waiting: counted?.waiting.totalCount,
    review: counted?.review.totalCount,
    promotions: proposalsOf(pairs).length,
  };
  const decides = role === "OWNER" || role === "APPROVER";
  const head = (
    <nav className="panel-head inbox-tabs" aria-label="Lists">
      {(Object.keys(TABS) as Tab[]).map((each) => (
        <button key={each} type="button" aria-current={each === tab} onClick={() => choose({ list: each })}>
          {TABS[each]} {!!counts[each] && <small>{formatCount(counts[each])}</small>}
        </button>
      ))}
    </nav>
  );
  const cursor = { open, onOpen };
  return (
    <AnnounceContext value={announce}>
      <div className="inbox">
        <div className="plain-split" data-open={open !== undefined}>
          {tab === "promotions" ? (
            <Promotions asked={trusts} cursor={cursor} grants={live && role === "OWNER"} head={head} />
          ) : (
            <Actions
              key={tab}
              list={tab}
              cursor={cursor}
              pairs={pairs}
              decides={live && decides}
              head={head}
            />
          )}
        </div>
        <div className="inbox-foot">
          <p role="status" aria-label="Last answer">
            {news}
          </p>
          {decides && !live ? (
            <p>Decisions are made in the present.</p>
          ) : (
            <p className="inbox-keys">
              <kbd>J</kbd> <kbd>K</kbd> move
              {decides && tab === "review" && (
                <>
                  , <kbd>X</kbd> ticks
                </>
              )}
            </p>
          )}
        </div>
      </div>
    </AnnounceContext>
  );
}
