import type { Layout } from "./layout";
import { temperament } from "./organism";

export const FONT = '"Inter Variable", system-ui, sans-serif';

/** What never moves: light from above, the sea floor and the zones. */
export function drawBackdrop(pen: CanvasRenderingContext2D, layout: Layout): void {
  drawLight(pen, layout);
  drawFloor(pen, layout);
  pen.textAlign = "center";
  for (const { zone, x, width, hidden } of layout.bands) {
    if (x > 0) {
      pen.fillStyle = "#7fc8ff26";
      for (let y = 12; y < layout.height - 30; y += 7) pen.fillRect(Math.round(x), y, 1, 2);
    }
    pen.fillStyle = "#9cc0dc";
    pen.font = `600 10.5px ${FONT}`;
    pen.letterSpacing = "2px";
    pen.fillText(zone, x + width / 2, 22);
    pen.letterSpacing = "0px";
    if (hidden > 0) {
      pen.font = `12px ${FONT}`;
      pen.textAlign = "right";
      pen.fillText(`+${hidden}`, x + width - 6, 36);
      pen.textAlign = "center";
    }
  }
}

function drawLight(pen: CanvasRenderingContext2D, { width, height }: Layout): void {
  for (let x = 40, index = 0; x < width + 100; x += 120 + 160 * temperament(`gap ${index++}`)) {
    const breadth = 30 + 60 * temperament(`shaft ${index}`);
    pen.save();
    pen.transform(breadth, 0, -height * 0.3, height * 0.95, x, 0);
    const shaft = pen.createRadialGradient(0, 0, 0, 0, 0, 1);
    shaft.addColorStop(0, "#7fd8ff1c");
    shaft.addColorStop(1, "#7fd8ff00");
    pen.fillStyle = shaft;
    pen.fillRect(-1, 0, 2, 1);
    pen.restore();
  }
  for (let index = 0; index < (width * height) / 4500; index++) {
    const chance = (aspect: string) => temperament(`${index} ${aspect}`);
    pen.fillStyle = `rgb(150 220 255 / ${0.06 + 0.24 * chance("light")})`;
    pen.beginPath();
    pen.arc(chance("across") * width, chance("down") * height, 0.4 + chance("size"), 0, 2 * Math.PI);
    pen.fill();
  }
}

function drawFloor(pen: CanvasRenderingContext2D, { width, height }: Layout): void {
  ["#07192cb0", "#030b16"].forEach((colour, layer) => {
    const ground = (x: number) =>
      height - 28 + layer * 15 + 8 * Math.sin(x / 130 + layer * 2) + 4 * Math.sin(x / 47 + layer);
    pen.lineCap = "round";
    pen.lineWidth = 2;
    pen.strokeStyle = layer ? "#0c3a46" : "#0b2c42";
    for (let x = 30 + layer * 90; x < width; x += 70 + 220 * temperament(`tuft ${x}`)) {
      for (let blade = -2; blade <= 2; blade++) {
        const tall = 10 + 20 * temperament(`${x} blade ${blade}`);
        pen.beginPath();
        pen.moveTo(x + blade * 2, ground(x) + 3);
        pen.quadraticCurveTo(x + blade * 2 - 4, ground(x) - tall / 2, x + blade * 6 + 2, ground(x) - tall);
        pen.stroke();
      }
    }
    pen.fillStyle = colour;
    pen.beginPath();
    pen.moveTo(0, height);
    for (let x = 0; x <= width + 8; x += 8) pen.lineTo(x, ground(x));
    pen.lineTo(width, height);
    pen.fill();
  });
}
