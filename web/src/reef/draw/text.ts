import { Store } from "../../shell/store";
import type { Point } from "../layout/geometry";
import { LINE_HEIGHT, type Measure, type Pill } from "../layout/pills";

const MOST_REMEMBERED = 3000;
const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
const widths = new Map<string, number>();

/** Counts the times that a font has arrived, after which every width is different. */
export const fonts = new Store(0);
document.fonts.addEventListener("loadingdone", () => {
  widths.clear();
  fonts.set(fonts.get() + 1);
});

export const measure: Measure = (text, font) => {
  let width = widths.get(font + text);
  if (width === undefined) {
    if (widths.size >= MOST_REMEMBERED) widths.clear();
    ruler.font = font;
    width = ruler.measureText(text).width;
    widths.set(font + text, width);
  }
  return width;
};

/** `top` is the middle of its upper edge. */
export function drawPill(
  pen: CanvasRenderingContext2D,
  pill: Pill,
  top: Point,
  align: "center" | "left" = "center",
) {
  const [left, y] = [Math.round(top.x - pill.width / 2), Math.round(top.y)];
  pen.fillStyle = "#030a15e6";
  pen.beginPath();
  pen.roundRect(left, y, pill.width, pill.height, 7);
  pen.fill();
  pen.textAlign = align;
  pill.lines.forEach(({ text, font, colour }, index) => {
    pen.font = font;
    pen.fillStyle = colour;
    pen.fillText(text, left + (align === "left" ? 7 : pill.width / 2), y + (index + 1) * LINE_HEIGHT);
  });
}
