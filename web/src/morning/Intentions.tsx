import { useState } from "react";
import { useCommander } from "../memory/asking";
import { explore } from "../memory/layer";
import { formatDate } from "../time/instant";
import { Refusal } from "../trust/Governing";
import { formatCount } from "../usage/figures";
import { type Habit, MarkHabit, MarkPromise, type Pledge } from "./nudging";

const dayName = (day: string) =>
  formatDate(new Date(`${day}T12:00`), { weekday: "short", day: "numeric", month: "short" });

interface Named {
  id: string;
  name: string;
  source: { scope: string; text?: string } | null;
}

export function Subject({ id, name, source }: Named) {
  return (
    <button
      type="button"
      className="intention-name"
      title={source?.text}
      onClick={() => source && explore(source.scope, id)}
    >
      {name}
    </button>
  );
}

export function Promises({ promises, changes }: { promises: Pledge[]; changes: boolean }) {
  const { run, busy, refusal } = useCommander();
  const [settled, setSettled] = useState<Pledge>();
  const mark = async (promise: Pledge, mark: "DONE" | "DROPPED" | "OPEN") => {
    if (await run(MarkPromise, { id: promise.id, mark })) setSettled(mark === "OPEN" ? undefined : promise);
  };
  return (
    <>
      {promises.length === 0 && (
        <p className="plain-note">None is open. A message such as “I’ll call Ana on Friday” makes one.</p>
      )}
      <ul className="intentions">
        {promises.map((promise) => (
          <li key={promise.id} className="intention">
            <div>
              <Subject {...promise} />
              <p className="plain-note">
                {!promise.own && `${promise.by} · `}
                <span data-late={(promise.daysLeft ?? 1) <= 0}>{tellDue(promise)}</span>
              </p>
            </div>
            {changes && (
              <div className="intention-buttons">
                {(["Done", "Drop"] as const).map((label) => (
                  <button
                    key={label}
                    type="button"
                    className="button"
                    aria-label={`${label}: ${promise.name}`}
                    disabled={busy}
                    onClick={() => mark(promise, label === "Done" ? "DONE" : "DROPPED")}
                  >
                    {label}
                  </button>
                ))}
              </div>
            )}
          </li>
        ))}
      </ul>
      {changes && settled && (
        <p className="plain-note" role="status">
          Closed “{settled.name}”.{" "}
          <button type="button" className="plain-link" onClick={() => mark(settled, "OPEN")}>
            Undo
          </button>
        </p>
      )}
      <Refusal text={refusal} />
    </>
  );
}

function tellDue({ due, daysLeft }: Pledge): string {
  if (due === null || daysLeft === null) return "No day given";
  if (daysLeft < 0) return `${formatCount(-daysLeft, "day")} overdue`;
  return `Due ${["today", "tomorrow"][daysLeft] ?? dayName(due)}`;
}

export function Habits({ habits, changes }: { habits: Habit[]; changes: boolean }) {
  const { run, refusal } = useCommander();
  return (
    <>
      {habits.length === 0 && (
        <p className="plain-note">None yet. A message such as “I swim every morning” makes one.</p>
      )}
      <ul className="intentions">
        {habits.map((habit) => (
          <li key={habit.id} className="intention">
            <div>
              <Subject {...habit} />
              <p className="plain-note">
                {!habit.own && `${habit.by} · `}
                {tellStreak(habit)}
              </p>
            </div>
            <fieldset className="habit-days" aria-label={`Days of ${habit.name}`} disabled={!changes}>
              {habit.days.map(({ day, done }) => (
                <button
                  key={day}
                  type="button"
                  title={dayName(day)}
                  aria-label={dayName(day)}
                  aria-pressed={done}
                  onClick={() => run(MarkHabit, { id: habit.id, day, done: !done })}
                >
                  {Number(day.slice(-2))}
                </button>
              ))}
            </fieldset>
          </li>
        ))}
      </ul>
      <Refusal text={refusal} />
    </>
  );
}

function tellStreak({ streak, bestStreak, unit }: Habit): string {
  const best = bestStreak > streak ? ` · best ${formatCount(bestStreak)}` : "";
  return `${streak ? `${formatCount(streak, unit.toLowerCase())} in a row` : "No streak"}${best}`;
}
