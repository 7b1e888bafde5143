import { useEffect, useMemo, useRef, useSyncExternalStore } from "react";
import { useAnswer, useMind } from "../api/answers";
import { usePaced } from "../plain/paced";
import { keyOf, type Selected } from "../shell/selected";
import type { Size } from "../shell/size";
import { type Instant, MINUTE, SECOND, toIso } from "../time/instant";
import { useNow } from "../time/present";
import { fonts, measure } from "./draw/text";
import { regionsOf } from "./layout/regions";
import { NO_HABITS, seat } from "./layout/seating";
import { strataOf } from "./layout/strata";
import { entityMarks, marksOf } from "./marks";
import { type Deposits, PortalsQuery, reef } from "./readings";
import { isMeditating, rippling } from "./reflection";
import type { Cast } from "./Spotlight";
import { sceneOf } from "./scene";
import { useSighting } from "./useSteps";

interface Viewpoint {
  at: Instant | null;
  skew: number;
  size: Size;
  selection: readonly Selected[];
  /** Those in the selected trace, which are the last to be put in groups. */
  cast: Cast | null;
  actions: boolean;
  memory: boolean;
  /** Null until they have been read. */
  deposits: Deposits | null;
}

const TICK = 5 * SECOND;
const UNREAD: Deposits = { scope: "", episodes: 0, counts: [], entities: [] };

/** Reads the mind, and lays it out. */
export function useScene({ at, skew, size, selection, cast, actions, memory, deposits }: Viewpoint) {
  const mind = useMind(reef, {}, at);
  const clock = Math.floor(useNow(skew) / TICK) * TICK;
  // A step that is never finished stops running without any event, hence the minute.
  const revision = `${mind.data?.position} ${Math.floor(clock / MINUTE)}`;
  const { sighting, busy } = useSighting(at, revision);

  const inUse = [...new Set(sighting?.steps.map(({ portalId }) => portalId))].sort().join();
  const [portalsAt, slowly] = [usePaced(at, 400), usePaced(revision, 5000)];
  const known = useAnswer(
    PortalsQuery,
    { at: portalsAt === null ? null : toIso(portalsAt), wanted: actions },
    portalsAt === null && actions ? `${inUse} ${slowly}` : "",
  ).data?.mind.portals;

  const habits = useRef(NO_HABITS);
  const regions = useMemo(() => regionsOf(size, memory), [size, memory]);
  const organisms = size.width > 0 ? mind.data?.organisms : undefined;
  const seated = useMemo(() => {
    const chosen = selection.flatMap((each) =>
      each.kind === "organism" ? each.id : each.kind === "current" ? [each.source, each.target] : [],
    );
    return seat(
      organisms ?? [],
      regions,
      new Set(cast ? [...chosen, cast.lead] : chosen),
      habits.current,
      cast?.members,
    );
  }, [organisms, regions, selection, cast]);
  useEffect(() => {
    habits.current = seated.habits;
  }, [seated]);

  const selected = useMemo(() => new Set(selection.map(keyOf)), [selection]);
  const now = sighting && !sighting.live ? sighting.at : Math.max(clock, sighting?.at ?? 0);
  const currents = mind.data?.currents;
  const loadedFonts = useSyncExternalStore(fonts.subscribe, fonts.get);
  // biome-ignore lint/correctness/useExhaustiveDependencies: text is measured anew once its font has come
  const { strata, entities } = useMemo(() => {
    const strata = regions.strata && strataOf(deposits ?? UNREAD, regions.strata, measure);
    return { strata, entities: strata ? entityMarks(strata) : [] };
  }, [regions, deposits, loadedFonts]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: as above
  const picture = useMemo(() => {
    const portals = actions ? (known ?? []) : null;
    const { steps = [], allowed = [] } = sighting ?? {};
    const facts = { currents: currents ?? [], steps, allowed, portals, strata, now, selected };
    const scene = sceneOf(seated.seating, regions, facts, measure);
    return { scene, marks: marksOf(scene, portals ?? [], entities) };
  }, [seated, regions, currents, sighting, actions, known, strata, entities, now, selected, loadedFonts]);

  return {
    ...picture,
    selected,
    sighting,
    revision,
    meditating: isMeditating(organisms ?? []),
    changes: rippling(sighting?.steps ?? [], now),
    busy: mind.busy || busy,
    empty: organisms?.length === 0,
  };
}
