import { BODY, type Shape } from "./layout";

const COLOURS: Record<Shape["droplets"][number]["status"], string> = {
  RUNNING: "#e1edf7",
  DONE: "#06d6a0",
  WAITING: "#ffd166",
  FAILED: "#ff7d9b",
  NOT_RUN: "#8fa6bf",
};

export function drawAvatar(
  pen: CanvasRenderingContext2D,
  { outline, droplets }: Shape,
  bright: boolean,
): void {
  const half = pen.canvas.width / 2;
  pen.setTransform(half, 0, 0, half, half, half);
  pen.clearRect(-1, -1, 2, 2);
  for (const { x, y, radius, status } of droplets) {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fillStyle = COLOURS[status];
    pen.fill();
  }
  const ink = pen.createRadialGradient(-0.18, -0.2, 0.02, 0, 0, BODY * 1.2);
  ink.addColorStop(0, bright ? "#ffffff" : "#bff3ff");
  ink.addColorStop(0.45, bright ? "#4fe0fa" : "#14b1d6");
  ink.addColorStop(1, bright ? "#8672f2" : "#4b46b8");
  pen.beginPath();
  for (const { x, y } of outline) pen.lineTo(x, y);
  pen.fillStyle = ink;
  pen.fill();
}
