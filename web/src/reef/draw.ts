import { FONT } from "./backdrop";
import { CREATURES } from "./creatures";
import { fitLabel } from "./label";
import { type Cell, LINE_HEIGHT } from "./layout";
import { temperament } from "./organism";
import { LOOKS } from "./states";

type Pen = CanvasRenderingContext2D;

const NAME_FONT = `560 13px ${FONT}`;
const NOTE_FONT = `11.5px ${FONT}`;

/** A cell with all that need not be worked out again for each frame. */
export interface Figure extends Cell {
  name: string;
  metric: string;
  manner: number;
  selected: boolean;
}

export function prepare(pen: Pen, cell: Cell, selected: boolean): Figure {
  const { id, name, metric } = cell.organism;
  const fitted = (text: string, font: string) => {
    pen.font = font;
    return fitLabel(text, cell.width - 10, (part) => pen.measureText(part).width);
  };
  return {
    ...cell,
    selected,
    name: fitted(name, NAME_FONT),
    metric: metric && cell.lines > 2 ? fitted(metric, NOTE_FONT) : "",
    manner: temperament(id),
  };
}

export function drawBody(pen: Pen, figure: Figure, seconds: number): void {
  const { organism, radius, manner } = figure;
  const look = LOOKS[organism.state];
  const phase = manner * 40;
  pen.save();
  pen.translate(
    figure.x + figure.width / 2 + radius * 0.18 * Math.sin(seconds * 0.31 + phase),
    figure.y +
      (figure.height - figure.lines * LINE_HEIGHT) / 2 +
      radius * 0.09 * Math.sin(seconds * 0.53 + phase * 2),
  );
  pen.scale(radius, radius);
  pen.lineCap = pen.lineJoin = "round";

  if (look.glow > 0) {
    const pulse = organism.state === "PROCESSING" ? 0.82 + 0.18 * Math.sin(seconds * 2.6 + phase) : 1;
    const glow = pen.createRadialGradient(0, 0, 0, 0, 0, 2.8);
    glow.addColorStop(0, `${look.body}70`);
    glow.addColorStop(0.4, `${look.body}26`);
    glow.addColorStop(1, `${look.body}00`);
    pen.globalAlpha = look.glow * pulse;
    pen.fillStyle = glow;
    pen.fillRect(-2.8, -2.8, 5.6, 5.6);
    pen.globalAlpha = 1;
  }
  if (figure.selected) {
    pen.strokeStyle = "#f5c451";
    pen.lineWidth = 1.5 / radius;
    pen.beginPath();
    pen.arc(0, 0, 1.55, 0, 2 * Math.PI);
    pen.stroke();
  }

  pen.save();
  pen.scale(look.scale, look.scale);
  pen.rotate(0.1 * Math.cos(seconds * 0.31 + phase));
  pen.globalAlpha = look.glow > 0 ? 1 : 0.85;
  CREATURES[organism.kind](pen, look.body, seconds * look.tempo + phase, manner);
  pen.restore();

  pen.strokeStyle = pen.fillStyle = look.text;
  pen.lineWidth = 1.3 / radius;
  look.cue?.(pen, seconds + phase);
  pen.restore();
}

/** Labels hold still while bodies drift, since moving text is hard to read. */
export function drawLabel(pen: Pen, { organism, x, y, width, height, lines, name, metric }: Figure): void {
  const write = (line: number, text: string, font: string, colour: string) => {
    pen.font = font;
    pen.fillStyle = colour;
    pen.fillText(text, x + width / 2, y + height - (lines - line) * LINE_HEIGHT + 12);
  };
  pen.textAlign = "center";
  write(0, name, NAME_FONT, organism.state === "IDLE" ? "#bccddd" : "#f0f8ff");
  write(1, organism.state.toLowerCase(), NOTE_FONT, LOOKS[organism.state].text);
  write(2, metric, NOTE_FONT, LOOKS.IDLE.text);
}
