import { type ReactNode, useEffect, useState } from "react";
import { openTrust } from "../inbox/links";
import { useCommander, useRevision } from "../memory/asking";
import { useCalm, useMoment } from "../plain/Calm";
import { Unanswered } from "../plain/Empty";
import { formatDate } from "../time/instant";
import { Assign, Refusal } from "../trust/Governing";
import { formatCount } from "../usage/figures";
import { Habits, Promises, Subject } from "./Intentions";
import { NudgeSettings } from "./NudgeSettings";
import { AnswerNudge, ENGINE, type Nudge, NudgesQuery, type Nudging } from "./nudging";
import "./nudges.css";

const TICK_MS = 60_000;
const ANSWERS = [
  ["DONE", "Done"],
  ["SNOOZE", "Snooze"],
  ["NOT_HELPFUL", "Not helpful"],
] as const;

export function Nudges({ owns }: { owns: boolean }) {
  // A day ends even while the log stands still.
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setTicks((count) => count + 1), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  const asked = useCalm(NudgesQuery, {}, `${useRevision()} ${ticks}`);
  const changes = useMoment().at === null && owns;
  if (!asked.data) return <Unanswered asked={asked} what="nudges" />;
  const { nudges, promises, habits, nudgeSettings, trust } = asked.data;
  const [raised, waiting] = [true, false].map((is) =>
    nudges.filter(({ state }) => (state === "RAISED") === is),
  );
  return (
    <>
      <Card title="Nudges" aside={<Standing trust={trust} changes={changes} />}>
        {nudges.length === 0 && <p className="plain-note">Nothing is due.</p>}
        <NudgeList label="Raised" nudges={raised ?? []} changes={changes} />
        {waiting?.[0] && <h3 className="plain-heading">Held back</h3>}
        <NudgeList label="Held back" nudges={waiting ?? []} changes={changes} />
        <NudgeSettings manners={nudgeSettings} changes={changes} />
      </Card>
      <Card title="Open promises">
        <Promises promises={promises} changes={changes} />
      </Card>
      <Card title="Habits and streaks">
        <Habits habits={habits} changes={changes} />
      </Card>
    </>
  );
}

function Card({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section className="morning-card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

function Standing({
  trust: { tier, ceiling, next },
  changes,
}: {
  trust: Nudging["trust"];
  changes: boolean;
}) {
  const { run, busy, refusal } = useCommander();
  const speaks = tier >= "T3";
  const way = next?.approvalsNeeded
    ? `; ${formatCount(next.approvalsNeeded, "answer")} of “done” to ${next.tier}`
    : next && `; it has earned ${next.tier}`;
  return (
    <>
      <button type="button" className="plain-link plain-note" onClick={() => openTrust(ENGINE)}>
        At {tier}, {speaks ? "it speaks unasked" : `it does not speak unasked${way ?? ""}`}
      </button>
      {changes && !speaks && ceiling >= "T3" && (
        <button
          type="button"
          className="button"
          disabled={busy}
          onClick={() => run(Assign, { ...ENGINE, tier: "T3" })}
        >
          Let it speak
        </button>
      )}
      <Refusal text={refusal} />
    </>
  );
}

function NudgeList({ label, nudges, changes }: { label: string; nudges: Nudge[]; changes: boolean }) {
  return nudges.length === 0 ? null : (
    <ul className="nudges" aria-label={label}>
      {nudges.map((nudge) => (
        <NudgeRow key={nudge.id} nudge={nudge} changes={changes} />
      ))}
    </ul>
  );
}

function NudgeRow({ nudge, changes }: { nudge: Nudge; changes: boolean }) {
  const { run, busy, refusal } = useCommander();
  const { id, name, state, why, reason } = nudge;
  const subject = nudge.promise ?? nudge.habit;
  const until =
    nudge.until &&
    formatDate(new Date(nudge.until), { weekday: "short", hour: "numeric", minute: "2-digit" });
  const held = state === "SNOOZED" ? "Snoozed." : reason;
  return (
    <li className="nudge intention" data-state={state}>
      <div>
        {subject && <Subject {...subject} name={name} />}
        <p className="plain-note">{why}</p>
        {held && (
          <p className="nudge-reason">
            {held} {until && `It waits until ${until}.`}
          </p>
        )}
        <Refusal text={refusal} />
      </div>
      {changes && (
        <div className="intention-buttons">
          {ANSWERS.map(([answer, label]) => (
            <button
              key={answer}
              type="button"
              className={answer === "DONE" && state === "RAISED" ? "button primary" : "button"}
              aria-label={`${label}: ${name}`}
              title={answer === "SNOOZE" ? "For an hour" : undefined}
              disabled={busy}
              onClick={() => run(AnswerNudge, { id, answer })}
            >
              {label}
            </button>
          ))}
        </div>
      )}
    </li>
  );
}
