import { ask } from "../api/answers";
import type { Connection } from "../api/connection";
import { SubjectQuery, subjectIn } from "../reef/subject";
import { drift, glide, go, place } from "../shell/navigation";
import { drill, drilled } from "./drill";
import { fromIso, type Instant, toIso } from "./instant";
import { NextQuery, PreviousQuery } from "./neighbours";
import { pause } from "./playback";
import { isFinding, type Row, selectedOf, showsAt } from "./rows";
import { periodAt } from "./scope";

let journey = Promise.resolve();
let waiting = 0;

/** One after another, since each starts from where the last one ended. A held key cannot pile them up. */
function inTurn(find: () => Promise<(() => void) | undefined>): void {
  pause();
  if (waiting > 3) return;
  waiting++;
  journey = journey.then(async () => {
    const { at, workspace } = place.get();
    const arrive = await find().finally(() => waiting--);
    // Whatever moved the page meanwhile was asked for later.
    if (place.get().at === at && place.get().workspace === workspace) arrive?.();
  });
}

/** To the start of the span or milestone on one side of an instant, by default the one in view. */
export function step(
  connection: Connection,
  direction: 1 | -1,
  now: Instant,
  { milestone = false, from }: { milestone?: boolean; from?: Instant } = {},
): void {
  inTurn(async () => {
    const at = from ?? place.get().at;
    if (direction < 0) {
      const until = toIso(at ?? now);
      const span = (await ask(connection, PreviousQuery, { until, milestone }))?.mind.lastSpan;
      return span ? () => glide({ at: fromIso(span.startedAt) }) : undefined;
    }
    if (at === null) return undefined;
    const mind = (await ask(connection, NextQuery, { since: toIso(at + 1), milestone }))?.mind;
    const next = mind?.firstSpan ? fromIso(mind.firstSpan.startedAt) : now;
    return mind && (() => glide({ at: next < now ? next : null }));
  });
}

/** Shows a milestone or a micro-step: on the reef, in its card and in the waterfall. */
export function show(row: Row, move: typeof go): void {
  const scope = drilled.get();
  pause();
  move({ at: showsAt(row), selection: [selectedOf(row)], trace: row.span?.traceId ?? null });
  // A span can end outside what it is listed in, and the list should stay.
  if (scope?.level !== "MILESTONE") drill(scope);
  else drill({ ...scope, from: Math.min(scope.from, row.from), to: Math.max(scope.to, row.to) });
}

/** A finding's own card stays, below that of its organism. */
async function addSubject(
  connection: Connection,
  { traceId, spanId }: NonNullable<Row["span"]>,
): Promise<void> {
  const { selection } = place.get();
  const subject = subjectIn(await ask(connection, SubjectQuery, { traceId, spanId }));
  if (subject && place.get().selection === selection) {
    drift({ selection: [...selection, { kind: "organism", id: subject.organism }] });
  }
}

/** What a click on a row does. */
export function choose(connection: Connection, row: Row): void {
  const { level, id, label, from, to } = row;
  if (level === "MILESTONE" || level === "MICRO_STEP") {
    show(row, go);
    if (level === "MILESTONE" && row.spans > 1) drill({ level, id, label, from, to });
    if (row.span && isFinding(row.span)) void addSubject(connection, row.span);
    return;
  }
  inTurn(async () => {
    const first = (await ask(connection, NextQuery, { since: toIso(from) }))?.mind.firstSpan;
    return () => {
      go({ at: first ? fromIso(first.startedAt) : from });
      drill(periodAt(level, from));
    };
  });
}
