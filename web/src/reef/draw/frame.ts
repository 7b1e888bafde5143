import { type Box, type Curve, type Point, TURN } from "../layout/geometry";
import type { Motion } from "../motion";
import type { Cast } from "../Spotlight";
import type { Figure, Scene } from "../scene";
import { paint } from "./pictures";

/** What the viewer has picked out. */
export interface Emphasis {
  selected: ReadonlySet<string>;
  cast: Cast | null;
  hovered: string | undefined;
  focus: Box | undefined;
}

export const GOLD = "#f5c451";
export const RED = "#ff5d83";
const DIMMED = 0.22;
const SPARK = 8;

// The colours are a fixed palette, so these stay small.
const glows = new Map<string, ImageBitmap>();
const sparks = new Map<string, ImageBitmap>();

/** One picture in the making, with the strokes that all its layers share. */
export class Frame {
  readonly seconds: number;
  private readonly bodies = new Map<Figure, Point>();

  constructor(
    readonly pen: CanvasRenderingContext2D,
    readonly scene: Scene,
    readonly emphasis: Emphasis,
    readonly motion: Motion,
  ) {
    this.seconds = motion.seconds;
    for (const figure of scene.figures) {
      const { x, y } = motion.ease(figure.key, figure.body);
      const [reach, phase] = [
        figure.mood === "DORMANT" || figure.mood === "PAUSED" ? 0 : figure.seat.radius,
        figure.manner * 40,
      ];
      this.bodies.set(figure, {
        x: x + reach * 0.2 * Math.sin(this.seconds * 0.31 + phase),
        y: y + reach * 0.08 * Math.sin(this.seconds * 0.53 + phase * 2),
      });
    }
  }

  /** Where a body is at this moment, drift included. */
  bodyOf(figure: Figure): Point {
    return this.bodies.get(figure) ?? figure.body;
  }

  homeOf(organism: string): Point | undefined {
    const figure = this.scene.homes.get(organism);
    return figure && this.bodyOf(figure);
  }

  /** Less than 1 for an organism outside the selected trace. */
  presenceOf(organism: string): number {
    return this.emphasis.cast?.members.has(organism) === false ? DIMMED : 1;
  }

  glow({ x, y }: Point, radius: number, colour: string, alpha: number, tall = radius): void {
    if (alpha < 0.02) return;
    this.pen.globalAlpha = Math.min(1, alpha);
    this.pen.drawImage(glowOf(colour), x - radius, y - tall, 2 * radius, 2 * tall);
    this.pen.globalAlpha = 1;
  }

  /** A bright speck in a glow, of which a picture has hundreds. */
  spark({ x, y }: Point, colour: string, core: string, alpha: number): void {
    if (alpha < 0.02) return;
    this.pen.globalAlpha = alpha;
    this.pen.drawImage(sparkOf(colour, core), x - SPARK, y - SPARK, 2 * SPARK, 2 * SPARK);
    this.pen.globalAlpha = 1;
  }

  dot({ x, y }: Point, radius: number, colour: string, alpha = 1): void {
    const { pen } = this;
    pen.globalAlpha = alpha;
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(x, y, radius, 0, TURN);
    pen.fill();
    pen.globalAlpha = 1;
  }

  ring({ x, y }: Point, radius: number, colour: string, alpha = 1, width = 1.2): void {
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, TURN);
    this.stroke(colour, alpha, width);
  }

  /** Failure, told without colour. */
  cross({ x, y }: Point, reach: number, alpha = 1): void {
    this.pen.beginPath();
    for (const side of [reach, -reach]) {
      this.pen.moveTo(x - reach, y - side);
      this.pen.lineTo(x + reach, y + side);
    }
    this.stroke(RED, alpha, 1.8);
  }

  curve([a, b, c, d]: Curve, colour: string, alpha: number, width = 1): void {
    this.pen.beginPath();
    this.pen.moveTo(a.x, a.y);
    this.pen.bezierCurveTo(b.x, b.y, c.x, c.y, d.x, d.y);
    this.stroke(colour, alpha, width);
  }

  stroke(colour: string, alpha: number, width: number): void {
    const { pen } = this;
    pen.globalAlpha = alpha;
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    pen.stroke();
    pen.globalAlpha = 1;
  }

  /** The golden ring if `key` is selected, or a pale one if the mark `id` is under the pointer. */
  halo(at: Point, radius: number, key: string, id = key): void {
    if (this.emphasis.selected.has(key)) {
      this.ring(at, radius, GOLD, 0.18, 6);
      this.ring(at, radius, GOLD, 1, 1.7);
    } else if (this.emphasis.hovered === id) this.ring(at, radius, "#ffffff", 0.35);
  }

  drawFocus(): void {
    const box = this.emphasis.focus;
    if (!box?.width) return;
    this.pen.beginPath();
    this.pen.roundRect(box.x - 2, box.y - 2, box.width + 4, box.height + 4, 10);
    this.stroke("#030a15", 1, 5);
    this.stroke("#7fe6ff", 1, 2);
  }
}

/** Drawn once for each colour: a gradient or a blur in every frame would cost far more. */
function glowOf(colour: string): ImageBitmap {
  let sprite = glows.get(colour);
  if (!sprite) {
    sprite = paint(128, 128, (pen) => {
      const light = pen.createRadialGradient(64, 64, 0, 64, 64, 64);
      ["a0", "62", "28", "0b", "00"].forEach((alpha, index) => {
        light.addColorStop(index / 4, colour + alpha);
      });
      pen.fillStyle = light;
      pen.fillRect(0, 0, 128, 128);
    });
    glows.set(colour, sprite);
  }
  return sprite;
}

/** A colour has one core. */
function sparkOf(colour: string, core: string): ImageBitmap {
  let sprite = sparks.get(colour);
  if (!sprite) {
    const glow = glowOf(colour);
    sprite = paint(4 * SPARK, 4 * SPARK, (pen) => {
      pen.scale(2, 2);
      pen.drawImage(glow, 0, 0, 2 * SPARK, 2 * SPARK);
      pen.fillStyle = core;
      pen.arc(SPARK, SPARK, 1.6, 0, TURN);
      pen.fill();
    });
    sparks.set(colour, sprite);
  }
  return sprite;
}
