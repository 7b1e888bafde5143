import { useEffect, useMemo, useRef } from "react";
import { ask, useAnswer, useConnection } from "../api/answers";
import type { Connection } from "../api/connection";
import { usePaced } from "../plain/paced";
import { fromIso, type Instant, toIso } from "../time/instant";
import { type Deed, deedsOf } from "./deeds";
import { passageBetween, type Sighting } from "./passage";
import { readStep, type Step, StepsQuery, SweepQuery } from "./readings";
import { type Quarters, sweeper } from "./sweep";

/** The latest steps at an instant. Too costly to follow, they are asked for again when `revision` changes. */
export function useSighting(
  at: Instant | null,
  revision: string,
): { sighting?: Sighting & { allowed: Deed[] }; busy: boolean } {
  const [live, paced] = [at === null, usePaced(revision, 500)];
  const { data, busy } = useAnswer(
    StepsQuery,
    { at: at === null ? null : toIso(at), live },
    live ? paced : "",
  );
  const sighting = useMemo(() => {
    if (!data) return undefined;
    const { at, livePosition, steps, agents, actions, answered } = data.mind;
    const latest = steps.nodes.map(readStep);
    const older = agents.nodes.map(readStep).filter(({ key }) => !latest.some((step) => step.key === key));
    const deeds = deedsOf([...actions.nodes, ...answered.nodes], fromIso(at));
    const ghosts = deeds.filter(({ kind }) => kind === "WITHHELD");
    return {
      at: fromIso(at),
      live: livePosition !== undefined,
      steps: [...[...latest, ...ghosts].sort((a, b) => b.start - a.start), ...older],
      allowed: deeds.filter(({ kind }) => kind !== "WITHHELD"),
      wholeFrom: (steps.pageInfo.hasNextPage && latest.at(-1)?.start) || Number.NEGATIVE_INFINITY,
    };
  }, [data]);
  return { sighting, busy: busy && !(live && sighting?.live) };
}

/** Hands `play` all that each new sighting has passed since the one before. */
export function useSweep(sighting: Sighting | undefined, play: (steps: Step[]) => void): void {
  const connection = useConnection();
  const before = useRef(sighting);
  const sample = useMemo(
    () => sweeper((instants) => stepsAt(connection, instants), play),
    [connection, play],
  );
  useEffect(() => {
    if (!sighting || sighting === before.current) return;
    const passage = before.current && passageBetween(before.current, sighting);
    before.current = sighting;
    if (passage) play(passage.steps);
    if (passage?.gap) void sample(passage.gap);
  }, [sighting, play, sample]);
}

async function stepsAt(connection: Connection, [a, b, c, d]: Quarters): Promise<Step[]> {
  const minds = await ask(connection, SweepQuery, { a: toIso(a), b: toIso(b), c: toIso(c), d: toIso(d) });
  return Object.values(minds ?? {}).flatMap(({ steps }) => steps.nodes.map(readStep));
}
