type Pen = CanvasRenderingContext2D;

const KEPT_MS = 10_000;

let easel: OffscreenCanvasRenderingContext2D | undefined;

/** A bitmap, since a canvas must be looked over for changes each time that it is drawn. */
export function paint(width: number, height: number, strokes: (pen: Pen) => void): ImageBitmap {
  // In main memory, where a picture outlives a reset of the graphics card.
  easel ??= new OffscreenCanvas(1, 1).getContext("2d", {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  // Setting the size also resets the pen.
  Object.assign(easel.canvas, { width: Math.max(1, width), height: Math.max(1, height) });
  strokes(easel as unknown as Pen);
  return easel.canvas.transferToImageBitmap();
}

/** Pictures by what they show. One that nobody has asked for in a while is let go. */
export class Album {
  private recent = new Map<string, ImageBitmap>();
  private older = new Map<string, ImageBitmap>();
  private turnedAt = 0;

  get(likeness: string): ImageBitmap | undefined {
    const recent = this.recent.get(likeness);
    if (recent) return recent;
    const older = this.older.get(likeness);
    this.older.delete(likeness);
    return older && this.add(likeness, older);
  }

  add(likeness: string, picture: ImageBitmap): ImageBitmap {
    this.recent.set(likeness, picture);
    return picture;
  }

  /** To be called before each frame. */
  age(now: number): void {
    if (now - this.turnedAt < KEPT_MS) return;
    for (const picture of this.older.values()) picture.close();
    [this.older, this.recent, this.turnedAt] = [this.recent, new Map(), now];
  }
}
