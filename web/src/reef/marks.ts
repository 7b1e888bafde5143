import { ALL_KINDS } from "../memory/kinds";
import { keyOf, type Selected } from "../shell/selected";
import { formatClock, formatDuration, MILLISECOND } from "../time/instant";
import { formatCount } from "../usage/figures";
import { isDeed } from "./deeds";
import { EMBER_PITCH } from "./layout/deep";
import { CRUMB_PITCH } from "./layout/expeditions";
import { along, around, type Box } from "./layout/geometry";
import { keyFor } from "./layout/seating";
import { byAge, type Grain, type Strata } from "./layout/strata";
import { LOOKS, moodOf, noteOf } from "./looks";
import type { Organism, Portal, Step } from "./readings";
import { boxOf, type Figure, type Flow, KNOT_SIZE, type Scene } from "./scene";

/** Something in the picture that can be pointed at, focused and pressed. */
export interface Mark {
  /** Unique on the canvas, where one span can be both a bubble and a breadcrumb. */
  id: string;
  name: string;
  detail: string;
  /** What pressing it selects. A group has none, and opens. */
  target?: Selected;
  box: Box;
  /** It has no place of its own, so only the keyboard reaches it; `box` is where to look. */
  tucked?: boolean;
}

export type Marks = Record<
  "Organisms" | "Groups" | "Currents" | "Bubbles" | "Portals" | "Expeditions" | "Model calls" | "Entities",
  Mark[]
>;

export function marksOf(scene: Scene, portals: readonly Portal[], entities: Mark[] = []): Marks {
  const { figures, actions, regions, labelOf } = scene;
  const stepMark = (place: string, step: Step, box: Box): Mark => ({
    id: `${place} ${step.key}`,
    name: `${isDeed(step) && step.kind === "STEP" ? "Action" : kindOf(step)}: ${step.summary}`,
    detail: `${labelOf(step.organism)} · ${formatClock(step.start)} · ${outcomeOf(step)}`.replace(/ · $/, ""),
    target: isDeed(step)
      ? { kind: "action", id: step.id }
      : { kind: "span", traceId: step.traceId, spanId: step.id },
    box,
  });
  return {
    Organisms: figures
      .flatMap((figure) => figure.members.map((organism) => organismMark(organism, figure)))
      .sort(byId),
    Groups: figures.flatMap((figure) =>
      figure.group
        ? {
            id: figure.key,
            name: `${figure.members.length} more in ${figure.group.zone.toLowerCase()}`,
            detail: `${figure.members[0]?.label} to ${figure.members.at(-1)?.label}`,
            box: boxOf(figure),
          }
        : [],
    ),
    Currents: scene.flows.map((flow) => currentMark(flow, labelOf)).sort(byId),
    Bubbles: scene.bubbles.map(({ step, box }) => stepMark("bubble", step, box)),
    Portals: (actions ? portals : [])
      .map(({ id, name, outside }): Mark => {
        const gate = actions?.gates.find(({ portal }) => portal.id === id);
        const edge = outside ? regions.topEdge : regions.leftEdge;
        return {
          id: keyOf({ kind: "portal", id }),
          name: `${name}, ${outside ? "outside service" : "local"}`,
          detail: gate?.call ? `${gate.call.summary} · ${outcomeOf(gate.call)}` : "",
          target: { kind: "portal", id },
          box: gate?.box ?? around(edge, 0),
          tucked: !gate,
        };
      })
      .sort(byId),
    Expeditions: (actions?.expeditions ?? []).flatMap(({ lead, title, tier, box, crumbs }) => [
      { ...stepMark("expedition", lead, box), name: tier ? `${title}, at ${tier}` : title },
      ...crumbs.map((crumb) => stepMark("crumb", crumb.step, around(crumb, CRUMB_PITCH))),
    ]),
    "Model calls": (actions?.embers ?? []).map((ember) =>
      stepMark("ember", ember.step, around(ember, EMBER_PITCH)),
    ),
    Entities: entities,
  };
}

/** Lane by lane, in an order that a promotion does not change. */
export function entityMarks({ grains, scope }: Strata): Mark[] {
  const lane = ({ entity }: Grain) => ALL_KINDS.indexOf(entity.kind);
  return grains
    .toSorted((a, b) => lane(a) - lane(b) || byAge(a.entity, b.entity))
    .map(({ key, box, entity: { id, name, kind, tier, mentionCount, pinned } }) => ({
      id: key,
      name: `${name}, ${kind.toLowerCase()}, ${tier}`,
      detail: `${formatCount(mentionCount, "mention")}${pinned ? " · pinned" : ""}`,
      target: { kind: "entity", scope, id },
      box,
    }));
}

function byId(a: Mark, b: Mark): number {
  return a.id.localeCompare(b.id);
}

/** Its name leaves out the metric, which a screen reader would read anew at each change. */
function organismMark(organism: Organism, figure: Figure): Mark {
  const { word } = LOOKS[moodOf(organism)];
  const [note, { progress }] = [noteOf(organism), organism];
  const details = [
    figure.halo === "approved" && !figure.group && "just approved",
    note !== word && note,
    note && progress !== null && `${Math.round(progress * 100)}% done`,
  ];
  return {
    id: keyFor(organism),
    name: `${organism.label}, ${word}`,
    detail: details.filter(Boolean).join(" · "),
    target: { kind: "organism", id: organism.id },
    box: boxOf(figure),
    tucked: !!figure.group,
  };
}

function currentMark({ key, current, curve, knot }: Flow, labelOf: Scene["labelOf"]): Mark {
  const { source, target, flowing, bottleneck } = current;
  return {
    id: key,
    name: `${labelOf(source)} to ${labelOf(target)}, ${bottleneck ? "bottleneck" : flowing ? "flowing" : "still"}`,
    detail: bottleneck ? `${labelOf(target)} takes nothing of what flows to it.` : "",
    target: { kind: "current", source, target },
    box: around(along(curve, knot ?? 0.5), KNOT_SIZE),
    tucked: knot === null,
  };
}

function kindOf({ kind }: Step): string {
  const word =
    kind === "LLM" ? "model call" : kind === "OTHER" ? "step" : kind.toLowerCase().replace("_", "-");
  return word.charAt(0).toUpperCase() + word.slice(1);
}

function outcomeOf({ status, start, end }: Step): string {
  if (status !== "OK") return status === "ERROR" ? "failed" : status.toLowerCase();
  return end && end > start ? formatDuration((end - start) / MILLISECOND) : "";
}
