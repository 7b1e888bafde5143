import { describe, expect, test } from "vitest";
import { SECOND, toIso } from "../time/instant";
import { type Deed, deedsOf } from "./deeds";
import { organism, step } from "./examples";
import { along, type Box, overlaps } from "./layout/geometry";
import { LABEL_HEIGHT } from "./layout/lattice";
import { regionsOf } from "./layout/regions";
import { NO_HABITS, seat, ZONES } from "./layout/seating";
import { marksOf } from "./marks";
import type { Organism } from "./readings";
import { type Facts, flowAt, type Scene, sceneOf } from "./scene";

const measure = (text: string) => text.length * 6.5;
const LONG = "a name that goes on and on ".repeat(20);
const DESK = { width: 1200, height: 740 };

function crowd(count: number): Organism[] {
  return Array.from({ length: count }, (_, index) =>
    organism(`organism ${index}`, {
      zone: ZONES[[0, 1, 1, 2][index % 4] ?? 0],
      label: index % 3 ? `organism ${index}` : LONG,
      ...(index % 20 === 1 && { state: "ACTIVE", metric: LONG }),
      ...(index % 50 === 9 && { dormant: true, waitingFor: LONG }),
    }),
  );
}

function picture(
  organisms: Organism[],
  size = DESK,
  facts: Partial<Facts> = {},
  habits = NO_HABITS,
  chosen = "",
) {
  const regions = regionsOf(size);
  const seated = seat(organisms, regions, new Set([chosen]), habits);
  const nothing = {
    currents: [],
    steps: [],
    allowed: [],
    portals: [],
    strata: null,
    now: 100 * SECOND,
    selected: new Set<string>(),
  };
  return { ...sceneOf(seated.seating, regions, { ...nothing, ...facts }, measure), habits: seated.habits };
}

const seatsOf = ({ figures }: Scene) => Object.fromEntries(figures.map(({ key, seat }) => [key, seat]));

const portals = Array.from({ length: 80 }, (_, index) => ({
  id: `mcp:browser${index}`,
  name: LONG,
  outside: index % 2 === 0,
  organisms: [],
}));
const steps = Array.from({ length: 48 }, (_, index) =>
  step(`${index} ${LONG}`, 99 - index, {
    kind: index % 4 ? "TOOL" : "LLM",
    portalId: index % 4 ? "mcp:browser0" : null,
    traceId: `trace ${index % 3}`,
  }),
);

describe.each([
  [390, 607],
  [430, 480],
  [768, 737],
  [860, 740],
  [1200, 740],
  [2560, 1300],
])("at %i by %i", (width, height) => {
  test.each([1, 7, 21, 50, 200])("nothing overlaps or is cut off among %i organisms", (count) => {
    const scene = picture(crowd(count), { width, height }, { steps, portals });
    const marks = marksOf(scene, portals);
    const boxes: Box[] = [
      ...scene.figures.map(({ seat }) => seat),
      ...[marks.Bubbles, marks.Portals, marks.Expeditions, marks["Model calls"]].flatMap((list) => {
        expect(list).not.toEqual([]);
        return list.filter(({ tucked }) => !tucked).map(({ box }) => box);
      }),
    ];
    const outside = (box: Box) =>
      Math.min(box.x, box.y, width - box.x - box.width, height - box.y - box.height) < 0;
    const crowded = (box: Box) => boxes.some((other) => other !== box && overlaps(box, other));
    expect(boxes.filter((box) => outside(box) || crowded(box))).toEqual([]);
    expect(marks.Organisms).toHaveLength(count);
    for (const { pill, seat } of scene.figures) {
      expect(pill.height).toBeLessThanOrEqual(LABEL_HEIGHT);
      expect(seat.width).toBeGreaterThanOrEqual(Math.max(80, pill.width));
      expect(seat.radius).toBeGreaterThan(13);
      expect(Math.max(...pill.lines.map(({ text }) => measure(text)))).toBeLessThan(pill.width);
    }
  });
});

test("nobody moves when states change, or when the past has fewer organisms", () => {
  const now = picture(crowd(21));
  const earlier = crowd(9).map((each) => ({ ...each, state: "BLOCKED" as const }));
  const then = picture(earlier, DESK, {}, now.habits);
  expect(then.figures).toHaveLength(9);
  expect(seatsOf(now)).toMatchObject(seatsOf(then));
});

test("everyone is back in their seat after the stage has narrowed and widened", () => {
  const wide = picture(crowd(21));
  const narrow = picture(crowd(21), { ...DESK, width: 700 }, {}, wide.habits);
  expect(seatsOf(picture(crowd(21), DESK, {}, narrow.habits))).toEqual(seatsOf(wide));
});

test("the busy and the selected stay out of the groups, and each displaces only one", () => {
  const before = picture(crowd(200));
  const grouped = before.figures.flatMap(({ group }) => group?.members ?? []);
  expect(grouped.length).toBeGreaterThan(100);
  expect(grouped.filter(({ state }) => state !== "IDLE")).toEqual([]);

  const id = grouped[0]?.id ?? "";
  const after = picture(crowd(200), DESK, {}, before.habits, id);
  const moved = after.figures.filter(
    ({ key, body }) =>
      !before.figures.some((old) => old.key === key && old.body.x === body.x && old.body.y === body.y),
  );
  expect(moved.map(({ members }) => members.map((each) => each.id))).toEqual([[id]]);
});

test("a dormant organism lies below all others and says how to wake it", () => {
  const scene = picture([...crowd(8), organism("dreamer", { dormant: true, waitingFor: "Set a model." })]);
  const [lowest] = scene.figures.toSorted((a, b) => b.body.y - a.body.y);
  expect(lowest?.pill.lines.map(({ text }) => text)).toEqual(["dreamer", "Set a model."]);
});

test("a dormant organism shows no half of a command", () => {
  const { figures } = picture([organism("dreamer", { dormant: true, waitingFor: LONG })]);
  expect(figures[0]?.pill.lines.map(({ text }) => text)).toEqual(["dreamer", "not set up"]);
});

test("sleepers that have no bed take no seat from one that is awake", () => {
  const sleepers = Array.from({ length: 60 }, (_, index) => organism(`a ${index}`, { dormant: true }));
  const { figures } = picture([...sleepers, organism("zoe")], { width: 390, height: 600 });
  expect(figures.map(({ key }) => key)).toContain("organism:zoe");
});

test("a current is found along its whole length, and not in open water", () => {
  const currents = [{ source: "organism 0", target: "organism 3", flowing: false, bottleneck: false }];
  const scene = picture(crowd(4), DESK, { currents });
  expect(scene.flows.map(({ curve }) => flowAt(scene, along(curve, 0.15))?.current)).toEqual(currents);
  expect(flowAt(scene, { x: 1, y: 1 })).toBeUndefined();
});

test("a subagent and a search become expeditions, and a lone search does not", () => {
  const search = { kind: "TOOL", portalId: "family:search" } as const;
  const made = [
    step("explore", 80, { kind: "AGENT" }),
    step("think", 81, { kind: "LLM", parentId: "explore" }),
    step("read", 82, { kind: "TOOL", parentId: "think" }),
    step("search", 90, search),
    step("fetch", 91, { ...search, portalId: "family:web" }),
    step("lone", 92, { ...search, traceId: "another" }),
  ];
  const found = picture([], DESK, { steps: made }).actions?.expeditions;
  expect(found?.map(({ kind, crumbs }) => [kind, ...crumbs.map((crumb) => crumb.step.id)])).toEqual([
    ["Subagent", "think", "read"],
    ["Research", "search", "fetch"],
  ]);
});

function allowed(id: string, second: number, more: Partial<Parameters<typeof deedsOf>[0][0]> = {}): Deed[] {
  const none = { traceId: null, usedAt: null, decision: null, outcome: null };
  const asked = { id, agent: "organism 0", action: "pay", requestedAt: toIso(second * SECOND), ...none };
  return deedsOf([{ ...asked, tier: "T3", verdict: "ALLOWED", ...more }], 100 * SECOND);
}

test("an action lends its tier to the trail of its trace, and otherwise travels with its class", () => {
  const lead = step("explore", 80, { kind: "AGENT" });
  const deeds = [
    ...allowed("c", 95),
    ...allowed("b", 90),
    ...allowed("a", 85, { tier: "T4", traceId: lead.traceId, agent: lead.organism }),
  ];
  const found = picture([], DESK, { steps: [lead], allowed: deeds }).actions?.expeditions;
  expect(found?.map(({ kind, tier, crumbs }) => [kind, tier, crumbs.length])).toEqual([
    ["Subagent", "T4", 0],
    ["Action", "T3", 2],
  ]);
});

test("a halo is amber while its creature waits, and green just after an approval", () => {
  const halo = (state: Organism["state"], approvedAt: number) => {
    const decision = { favourable: true, at: toIso(approvedAt * SECOND) };
    return picture([organism("organism 0", { state })], DESK, { allowed: allowed("a", 1, { decision }) })
      .figures[0]?.halo;
  };
  expect([halo("WAITING", 10), halo("IDLE", 99), halo("IDLE", 10)]).toEqual([
    "waiting",
    "approved",
    undefined,
  ]);
});

test("what happened long before the instant leaves nothing in the picture", () => {
  const { bubbles, actions } = picture(crowd(3), DESK, { steps, portals, now: 3600 * SECOND });
  expect(bubbles).toEqual([]);
  expect(actions).toMatchObject({ embers: [], expeditions: [], tentacles: [], aurora: 0 });
});
