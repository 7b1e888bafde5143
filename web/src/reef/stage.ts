import { drawBackdrop } from "./backdrop";
import { drawBody, drawLabel, type Figure, prepare } from "./draw";
import type { Layout } from "./layout";

// Slow drift looks no smoother at the screen's full rate, and the page is meant to be left open.
const FRAME_MS = 30;
const SWIM_MS = 140;

/** Owns the two canvases and decides when they are drawn. */
export class Stage {
  private readonly stillness = matchMedia("(prefers-reduced-motion: reduce)");
  private readonly listening = new AbortController();
  private scene?: { layout: Layout; selected: string | null };
  private figures: Figure[] = [];
  private positions = new Map<string, { x: number; y: number }>();
  private backdropKey = "";
  private changed = false;
  private frame = 0;
  private drawnAt = 0;

  constructor(
    private readonly backdrop: HTMLCanvasElement,
    private readonly life: HTMLCanvasElement,
  ) {
    const { signal } = this.listening;
    const redraw = () => {
      this.backdropKey = "";
      this.refresh();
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

  show(layout: Layout, selected: string | null): void {
    this.scene = { layout, selected };
    this.refresh();
  }

  close(): void {
    this.listening.abort();
    cancelAnimationFrame(this.frame);
  }

  private refresh(): void {
    this.changed = true;
    cancelAnimationFrame(this.frame);
    if (!document.hidden) this.frame = requestAnimationFrame(this.tick);
  }

  private readonly tick = (now: number): void => {
    const moving = !this.stillness.matches;
    if (this.changed || now - this.drawnAt >= FRAME_MS) this.draw(now, moving);
    if (moving && this.figures.length > 0) this.frame = requestAnimationFrame(this.tick);
  };

  private draw(now: number, moving: boolean): void {
    if (!this.scene) return;
    const { layout, selected } = this.scene;
    const pen = clean(this.life, layout);
    if (this.changed) {
      this.changed = false;
      this.figures = layout.cells.map((cell) => prepare(pen, cell, cell.organism.name === selected));
      const key = JSON.stringify([layout.width, layout.height, layout.bands]);
      if (key !== this.backdropKey) drawBackdrop(clean(this.backdrop, layout), layout);
      this.backdropKey = key;
    }

    const remaining = moving ? Math.exp((this.drawnAt - now) / SWIM_MS) : 0;
    const placed = this.figures.map((figure) => {
      const { x, y } = this.positions.get(figure.organism.id) ?? figure;
      return {
        ...figure,
        x: figure.x + (x - figure.x) * remaining,
        y: figure.y + (y - figure.y) * remaining,
      };
    });
    this.positions = new Map(placed.map((figure) => [figure.organism.id, figure]));
    this.drawnAt = now;
    for (const figure of placed) drawBody(pen, figure, moving ? now / 1000 : 0);
    for (const figure of placed) drawLabel(pen, figure);
  }
}

/** An empty canvas with one pixel for each of the screen's, and a pen that works in CSS pixels. */
function clean(canvas: HTMLCanvasElement, { width, height }: Layout): CanvasRenderingContext2D {
  const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return pen;
}
