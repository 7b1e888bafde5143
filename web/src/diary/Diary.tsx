import { useEffect, useRef, useState } from "react";
import type { Access } from "../access/SignedIn";
import { graphql, type ResultOf } from "../api/graphql";
import { useRevision } from "../memory/asking";
import { useCalm, useMoment } from "../plain/Calm";
import { Unanswered } from "../plain/Empty";
import { Icon } from "../plain/Icon";
import { PageLink } from "../plain/PageLink";
import { namePeriod } from "../plain/period";
import { go } from "../shell/navigation";
import { writePlace } from "../shell/place";
import { formatClock, fromIso } from "../time/instant";
import { Deeds } from "./Deeds";
import { replaying } from "./replaying";
import "./diary.css";

const DiaryQuery = graphql(`query Diary($at: DateTime, $days: Int!) {
  mind(at: $at) {
    dreams(days: $days) { day summary narrative counts { kind count phrase } rounds { traceId startedAt } }
  }
}`);

type Dream = ResultOf<typeof DiaryQuery>["mind"]["dreams"][number];
export type Count = Dream["counts"][number];

interface Props {
  role: Access["viewer"]["role"];
  days: number;
  /** The day that a link has led to. */
  marked?: string;
}

export function Diary({ role, days, marked }: Props) {
  const asked = useCalm(DiaryQuery, { days }, useRevision());
  const past = useMoment().at !== null;
  if (!asked.data) return <Unanswered asked={asked} what="diary" />;
  if (asked.data.dreams.length === 0)
    return (
      <p className="plain-note">{past ? "No night had ended by this instant." : "No night has ended yet."}</p>
    );
  return (
    <div className="diary">
      {asked.data.dreams.map((dream) => (
        <Entry
          key={dream.day}
          dream={dream}
          undoes={role === "OWNER" && !past}
          marked={dream.day === marked}
        />
      ))}
    </div>
  );
}

function Entry({ dream, undoes, marked }: { dream: Dream; undoes: boolean; marked: boolean }) {
  const { day, summary, narrative, counts, rounds } = dream;
  const [kind, setKind] = useState<string | null>(null);
  const open = counts.find((count) => count.kind === kind);
  const entry = useRef<HTMLElement>(null);
  useEffect(() => {
    if (marked) entry.current?.scrollIntoView({ block: "center" });
  }, [marked]);
  const replay = () => {
    go({ view: "reef", selection: [], trace: null });
    replaying.set(rounds.map(({ traceId }) => traceId));
  };
  return (
    <article className="diary-entry" aria-label={`The night of ${day}`} aria-current={marked} ref={entry}>
      <header>
        <h3>{namePeriod(day)}</h3>
        {rounds.map(({ traceId, startedAt }) => (
          <PageLink key={traceId} className="plain-link" to={writePlace({ view: "traces", trace: traceId })}>
            Trace{rounds.length > 1 && ` of ${formatClock(fromIso(startedAt)).slice(0, 5)}`}
          </PageLink>
        ))}
        <button type="button" className="button" onClick={replay}>
          <Icon name="reef" /> Replay this night
        </button>
      </header>
      {narrative && <p>{narrative}</p>}
      <p className={narrative ? "plain-note" : undefined}>{summary}</p>
      {counts.length > 0 && (
        <div className="diary-counts">
          {counts.map((count) => (
            <button
              type="button"
              key={count.kind}
              aria-expanded={count === open}
              onClick={() => setKind(count === open ? null : count.kind)}
            >
              {count.phrase} <Icon name="fold" />
            </button>
          ))}
        </div>
      )}
      {open && <Deeds key={open.kind} day={day} count={open} undoes={undoes} />}
    </article>
  );
}
