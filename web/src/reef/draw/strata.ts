import { KINDS, nameTier } from "../../memory/kinds";
import { between, clamp, distance, type Point } from "../layout/geometry";
import { FONT } from "../layout/pills";
import { compact, GRAIN_FONT, GRAIN_PITCH, type Grain, type Strata } from "../layout/strata";
import type { Frame } from "./frame";

/** A grain on its way to a new place. */
interface Journey {
  grain: Grain;
  from: Point;
  began: number;
  /** It is new, or has changed its tier, and does not merely make room. */
  notable: boolean;
  arrived?: boolean;
}

const SECONDS = { shuffle: 0.4, drift: 1.6, pulse: 1.2 };
const TRAIL = [0.15, 0.3, 0.5, 0.75];
const GROUNDS = [
  ["#0f2740", "#0a1b2f"],
  ["#0c1d36", "#071325"],
  ["#090f24", "#040917"],
];

/**
 * Draws the strata. All that rests is painted on the backdrop, and only when it changes, so a frame pays for
 * nothing but the grains that travel.
 */
export class Sediment {
  private strata: Strata | null = null;
  private journeys = new Map<string, Journey>();
  private stale = false;

  get moving(): boolean {
    return this.journeys.size > 0;
  }

  /** The backdrop was wiped. */
  forget(): void {
    this.stale = true;
  }

  /** `ground` gives a frame on the backdrop. */
  draw(frame: Frame, ground: () => Frame): void {
    const { strata } = frame.scene;
    if (strata !== this.strata || (frame.motion.still && this.moving)) this.setOut(frame, strata);
    if (!strata) return;
    for (const [key, journey] of this.journeys) {
      const age = frame.seconds - journey.began;
      if (!journey.arrived && age >= lengthOf(journey)) journey.arrived = this.stale = true;
      if (age < lengthOf(journey) + (journey.notable ? SECONDS.pulse : 0)) drawJourney(frame, journey);
      else this.journeys.delete(key);
    }
    if (this.stale) {
      const below = ground();
      drawGround(below.pen, strata);
      drawNames(below.pen, strata);
      for (const grain of strata.grains) {
        const journey = this.journeys.get(grain.key);
        if (!journey || journey.arrived) drawResting(below, grain);
      }
      this.stale = false;
    }
    const { selected, hovered } = frame.emphasis;
    if (selected.size > 0 || hovered) for (const grain of strata.grains) frame.halo(grain, 7, grain.key);
  }

  private setOut({ seconds, motion }: Frame, strata: Strata | null): void {
    const [before, underWay] = [this.strata, this.journeys];
    [this.strata, this.journeys, this.stale] = [strata, new Map(), true];
    if (!strata || motion.still || before?.scope !== strata.scope || before.box !== strata.box) return;
    const were = new Map(before.grains.map((grain) => [grain.key, grain]));
    for (const grain of strata.grains) {
      const [was, going] = [were.get(grain.key), underWay.get(grain.key)];
      if (was?.entity.tier !== grain.entity.tier) {
        const from = going ? placeOf(going, seconds) : (was ?? { x: grain.x, y: strata.box.y });
        this.journeys.set(grain.key, { grain, from, began: seconds, notable: true });
      } else if (going && (!going.arrived || distance(was, grain) <= 1))
        this.journeys.set(grain.key, { ...going, grain });
      else if (distance(was, grain) > 1)
        this.journeys.set(grain.key, { grain, from: was, began: seconds, notable: false });
    }
  }
}

const lengthOf = ({ notable }: Journey) => (notable ? SECONDS.drift : SECONDS.shuffle);

function placeOf(journey: Journey, seconds: number): Point {
  const { grain, from, began } = journey;
  const share = clamp((seconds - began) / lengthOf(journey), 0, 1);
  return between(from, grain, share * share * (3 - 2 * share));
}

function drawJourney(frame: Frame, journey: Journey): void {
  const { grain, began, notable } = journey;
  const age = frame.seconds - began;
  const [at, { colour }] = [placeOf(journey, frame.seconds), KINDS[grain.entity.kind]];
  if (notable) {
    const pulse = Math.max(0, age - SECONDS.drift) / SECONDS.pulse;
    // Strokes that end ever further back add up to a trail that fades.
    for (const lag of TRAIL) {
      const tail = placeOf(journey, frame.seconds - lag);
      frame.curve([at, at, tail, tail], colour, 0.17, 4.5 - 4 * lag);
    }
    frame.glow(at, 18, colour, 1 - pulse);
    if (pulse > 0) frame.ring(at, grain.radius + 14 * pulse, colour, 1 - pulse);
  }
  frame.dot(at, grain.radius, colour);
}

function drawResting(frame: Frame, grain: Grain): void {
  const { pen } = frame;
  const { kind, tier, pinned, weight } = grain.entity;
  const { colour } = KINDS[kind];
  frame.glow(grain, 7 + 8 * weight, colour, tier === "L0" ? 0.35 : 0.8);
  frame.dot(grain, grain.radius, colour, tier === "L0" ? 0.8 : 1);
  if (pinned) frame.dot(grain, 1.8, "#ffffff");
  pen.fillStyle = tier === "L0" ? "#a9bdd2" : "#dcebf7";
  pen.fillText(grain.label, grain.box.x + GRAIN_PITCH + 2, grain.y + 3.7);
}

/** It is opaque, and so wipes what was there. */
function drawGround(pen: CanvasRenderingContext2D, { box, bands, lanes }: Strata): void {
  pen.fillStyle = "#020610";
  pen.fillRect(box.x, box.y, box.width, box.height);
  pen.fillStyle = "#c9a87755";
  pen.fillRect(box.x, Math.round(box.y), box.width, 1);
  bands.forEach(({ x, y, width, height }, index) => {
    const shade = pen.createLinearGradient(0, y, 0, y + height);
    for (const [stop, colour] of (GROUNDS[index] ?? []).entries()) shade.addColorStop(stop, colour);
    pen.fillStyle = shade;
    pen.fillRect(x, Math.round(y), width, Math.ceil(height));
    pen.fillStyle = "#7fc8ff30";
    for (let dash = 0; dash < width; dash += 9) pen.fillRect(dash, Math.round(y), 5, 1);
  });
  const floor = Math.max(...bands.map(({ y, height }) => y + height));
  for (const { x, y, height, kind } of lanes) {
    pen.fillStyle = `${KINDS[kind].colour}1c`;
    pen.fillRect(Math.round(x), y + height, 1, floor - y - height);
  }
}

/** It leaves the pen set for the grains' labels. */
function drawNames(pen: CanvasRenderingContext2D, { bands, lanes, rests, gutter }: Strata): void {
  for (const { x, y, width, kind } of lanes) {
    const { label, colour } = KINDS[kind];
    const roomy = width >= 70;
    pen.fillStyle = colour;
    pen.textAlign = roomy ? "left" : "center";
    pen.font = `600 ${roomy ? 11 : 9}px ${FONT}`;
    pen.fillText(label, x + (roomy ? 8 : width / 2), y + 17.5, width - 3);
  }
  pen.textAlign = "left";
  pen.fillStyle = "#8fb4d2";
  const cramped = gutter < 50;
  pen.font = `560 ${cramped ? 9 : 10.5}px ${FONT}`;
  for (const { y, height, tier, count } of bands) {
    const [figure, middle] = [compact.format(count), y + height / 2];
    if (cramped) {
      pen.fillText(tier, 5, middle - 1);
      pen.fillText(figure, 5, middle + 9, gutter - 6);
    } else pen.fillText(`${gutter > 100 ? nameTier(tier) : tier} (${figure})`, 12, middle + 4, gutter - 16);
  }
  pen.font = GRAIN_FONT;
  for (const { x, y, width, height, text } of rests)
    pen.fillText(text, x + 3, y + height / 2 + 3.7, width - 3);
}
