import { FONT } from "../layout/pills";
import type { Regions } from "../layout/regions";
import { ZONES } from "../layout/seating";
import type { Scene } from "../scene";
import { temperament } from "../temperament";

/** What never moves: light from above, the sea floor, the zones and the Deep. */
export function drawBackdrop(pen: CanvasRenderingContext2D, { regions, bands, actions }: Scene): void {
  const { titles, deep } = regions;
  drawLight(pen, regions);
  drawFloor(pen, { ...regions, height: deep.y + 34 });
  const dark = pen.createLinearGradient(0, deep.y + 4, 0, deep.y + 33);
  dark.addColorStop(0, "#02061000");
  dark.addColorStop(1, "#020610");
  pen.fillStyle = dark;
  pen.fillRect(0, deep.y, deep.width, deep.height);

  pen.font = `600 ${regions.narrow ? 9 : 10}px ${FONT}`;
  pen.letterSpacing = regions.narrow ? "1px" : "2px";
  pen.textAlign = "center";
  bands.forEach(({ x, width }, index) => {
    pen.fillStyle = "#7fc8ff22";
    for (let y = titles.y; index > 0 && y < deep.y - 6; y += 7) pen.fillRect(Math.round(x), y, 1, 2);
    pen.fillStyle = "#8fb4d2";
    pen.fillText(ZONES[index] ?? "", x + width / 2, titles.y + 11);
  });
  pen.fillStyle = "#8b93c4";
  if (actions) pen.fillText("THE DEEP", deep.width - 44, deep.y + deep.height - 12);
  pen.letterSpacing = "0px";
}

function drawLight(pen: CanvasRenderingContext2D, { width, height }: Regions): void {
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

function drawFloor(pen: CanvasRenderingContext2D, { width, height }: Regions): void {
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
