import { FONT } from "./backdrop";
import { CREATURES } from "./creatures";
import { fitLabel } from "./label";
import { type Cell, LABEL_HEIGHT } from "./layout";
import { temperament } from "./organism";
import { LOOKS } from "./states";

type Pen = CanvasRenderingContext2D;

const NAME_FONT = `560 13px ${FONT}`;
const NOTE_FONT = `11.5px ${FONT}`;

/** A cell with all that need not be worked out again for each frame. */
export interface Figure extends Cell {
  name: string;
  note: string;
  manner: number;
  selected: boolean;
}

export function prepare(pen: Pen, cell: Cell, selected: boolean): Figure {
  const { id, name, state, metric } = cell.organism;
  const fitted = (text: string, font: string) => {
    pen.font = font;
    return fitLabel(text, cell.width - 10, (part) => pen.measureText(part).width);
  };
  const word = state.toLowerCase();
  const note = metric && cell.width >= 130 ? `${word} · ${metric}` : word;
  return {
    ...cell,
    selected,
    name: fitted(name, NAME_FONT),
    note: fitted(note, NOTE_FONT),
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
    figure.y + (figure.height - LABEL_HEIGHT) / 2 + radius * 0.09 * Math.sin(seconds * 0.53 + phase * 2),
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
  pen.globalAlpha = look.glow > 0 ? 1 : 0.7;
  CREATURES[organism.kind](pen, look.body, seconds * look.tempo + phase, manner);
  pen.restore();

  pen.strokeStyle = pen.fillStyle = look.text;
  pen.lineWidth = 1.3 / radius;
  look.cue?.(pen, seconds + phase);
  pen.restore();
}

/** Labels hold still while bodies drift, since moving text is hard to read. */
export function drawLabel(pen: Pen, { organism, x, y, width, height, name, note }: Figure): void {
  pen.textAlign = "center";
  pen.font = NAME_FONT;
  pen.fillStyle = organism.state === "IDLE" ? "#bccddd" : "#f0f8ff";
  pen.fillText(name, x + width / 2, y + height - LABEL_HEIGHT + 13);
  pen.font = NOTE_FONT;
  pen.fillStyle = LOOKS[organism.state].text;
  pen.fillText(note, x + width / 2, y + height - LABEL_HEIGHT + 28);
}
