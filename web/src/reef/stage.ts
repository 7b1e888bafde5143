import { drawActionsAbove, drawActionsBelow } from "./draw/actions";
import { drawBackdrop } from "./draw/backdrop";
import { drawBubbles } from "./draw/bubbles";
import { drawCurrents } from "./draw/currents";
import { type Emphasis, Frame } from "./draw/frame";
import { drawBodies, drawLabels } from "./draw/organisms";
import { Sprites } from "./draw/sprites";
import { Sediment } from "./draw/strata";
import { labels } from "./draw/text";
import { Motion } from "./motion";
import type { Step } from "./readings";
import type { Scene } from "./scene";

// Slow drift looks no smoother at the screen's full rate, and the page is meant to be left open.
const FRAME_MS = 30;

/** Owns the two canvases and decides when they are drawn. */
export class Stage {
  private readonly stillness = matchMedia("(prefers-reduced-motion: reduce)");
  private readonly listening = new AbortController();
  private readonly motion = new Motion();
  private readonly sprites = new Sprites();
  private readonly sediment = new Sediment();
  private shown?: { scene: Scene; emphasis: Emphasis };
  private drawn = { backdrop: "", still: "" };
  private flashedAt = 0;
  private request = 0;
  private drawnAt = 0;

  constructor(
    private readonly backdrop: HTMLCanvasElement,
    private readonly life: HTMLCanvasElement,
  ) {
    const { signal } = this.listening;
    const redraw = () => {
      this.drawn = { backdrop: "", still: "" };
      this.wake();
    };
    document.addEventListener("visibilitychange", redraw, { signal });
    document.fonts.addEventListener("loadingdone", redraw, { signal });
    this.stillness.addEventListener("change", redraw, { signal });
    const followDensity = () => {
      redraw();
      const density = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
      density.addEventListener("change", followDensity, { signal, once: true });
    };
    followDensity();
  }

  show(scene: Scene, emphasis: Emphasis): void {
    if (emphasis.cast?.subject !== this.shown?.emphasis.cast?.subject) this.flashedAt = performance.now();
    this.shown = { scene, emphasis };
    this.wake();
  }

  play(steps: readonly Step[]): void {
    if (!document.hidden && !this.stillness.matches) this.motion.play(steps, performance.now() / 1000);
  }

  close(): void {
    this.listening.abort();
    cancelAnimationFrame(this.request);
  }

  private wake(): void {
    cancelAnimationFrame(this.request);
    if (!document.hidden) this.request = requestAnimationFrame(this.tick);
  }

  private readonly tick = (now: number): void => {
    if (!this.shown || this.shown.scene.regions.width === 0) return;
    const { scene, emphasis } = this.shown;
    if (this.stillness.matches) {
      const picture = JSON.stringify(this.shown, (_, value) => (value instanceof Set ? [...value] : value));
      if (picture !== this.drawn.still) this.draw(scene, emphasis, now);
      this.drawn.still = picture;
      return;
    }
    if (now - this.drawnAt >= FRAME_MS || scene.figures.length === 0) this.draw(scene, emphasis, now);
    if (scene.figures.length > 0 || this.sediment.moving) this.request = requestAnimationFrame(this.tick);
  };

  private draw(scene: Scene, emphasis: Emphasis, now: number): void {
    const { width, height, deep } = scene.regions;
    const ground = JSON.stringify([width, height, deep.y, scene.bands, !scene.actions]);
    if (ground !== this.drawn.backdrop) {
      drawBackdrop(clean(this.backdrop, scene), scene);
      this.sediment.forget();
    }
    this.drawn.backdrop = ground;
    this.drawnAt = now;
    this.motion.advance(now / 1000, this.stillness.matches);
    this.sprites.begin(now, this.motion.still);
    labels.age(now);

    const frame = new Frame(clean(this.life, scene), scene, emphasis, this.motion);
    this.sediment.draw(frame, () => new Frame(penOf(this.backdrop), scene, emphasis, this.motion));
    if (scene.actions) drawActionsBelow(frame, scene.actions);
    drawCurrents(frame);
    drawBodies(frame, this.sprites, (now - this.flashedAt) / 1000);
    if (scene.actions) drawActionsAbove(frame, scene.actions);
    drawBubbles(frame);
    drawLabels(frame);
    frame.drawFocus();
  }
}

const penOf = (canvas: HTMLCanvasElement) => canvas.getContext("2d") as CanvasRenderingContext2D;

/** An empty canvas with one pixel for each of the screen's, and a pen that works in CSS pixels. */
function clean(canvas: HTMLCanvasElement, { regions: { width, height } }: Scene): CanvasRenderingContext2D {
  const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  const pen = penOf(canvas);
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.lineCap = pen.lineJoin = "round";
  return pen;
}
