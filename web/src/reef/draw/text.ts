import { Store } from "../../shell/store";
import type { Point } from "../layout/geometry";
import { LINE_HEIGHT, type Measure, type Pill } from "../layout/pills";
import { Album, paint } from "./pictures";

const REMEMBERED_MS = 60_000;

/** A canvas keeps the shapes of all text that it has measured, so it is thrown away with the widths. */
function newRuler() {
  const pen = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  return { pen, widths: new Map<string, number>(), madeAt: performance.now() };
}

let ruler = newRuler();

/** Counts the times that a font has arrived, after which every width is different. */
export const fonts = new Store(0);
document.fonts.addEventListener("loadingdone", () => {
  ruler = newRuler();
  fonts.set(fonts.get() + 1);
});

export const measure: Measure = (text, font) => {
  let width = ruler.widths.get(font + text);
  if (width === undefined) {
    if (performance.now() - ruler.madeAt > REMEMBERED_MS) ruler = newRuler();
    ruler.pen.font = font;
    width = ruler.pen.measureText(text).width;
    ruler.widths.set(font + text, width);
  }
  return width;
};

export const labels = new Album();
const wordings = new WeakMap<Pill, string>();

/** `top` is the middle of its upper edge. Its text is set once, and then copied pixel for pixel. */
export function drawPill(
  pen: CanvasRenderingContext2D,
  pill: Pill,
  top: Point,
  align: "center" | "left" = "center",
) {
  const density = devicePixelRatio;
  let likeness = wordings.get(pill);
  if (!likeness?.startsWith(`${density} `)) {
    likeness = `${density} ${fonts.get()} ${align} ${JSON.stringify(pill)}`;
    wordings.set(pill, likeness);
  }
  const picture = labels.get(likeness) ?? labels.add(likeness, paintPill(pill, align, density));
  const [left, y] = [Math.round((top.x - pill.width / 2) * density), Math.round(top.y * density)];
  pen.drawImage(picture, left / density, y / density, picture.width / density, picture.height / density);
}

function paintPill({ width, height, lines }: Pill, align: "center" | "left", density: number): ImageBitmap {
  return paint(Math.ceil(width * density), Math.ceil(height * density), (pen) => {
    pen.scale(density, density);
    pen.fillStyle = "#030a15e6";
    pen.beginPath();
    pen.roundRect(0, 0, width, height, 7);
    pen.fill();
    pen.textAlign = align;
    lines.forEach(({ text, font, colour }, index) => {
      pen.font = font;
      pen.fillStyle = colour;
      pen.fillText(text, align === "left" ? 7 : width / 2, (index + 1) * LINE_HEIGHT);
    });
  });
}
