import { useLayoutEffect, useRef } from "react";
import { creatureOf } from "./index";

const REACH = 1.22;

interface Props {
  id: string;
  creature?: string | null;
  size: number;
  /** Of its body, as `#rrggbb`. */
  colour?: string;
}

/** A still picture of an organism's creature, hidden from screen readers. */
export function CreatureIcon({ id, creature, size, colour = "#3cc4e4" }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { draw } = creatureOf({ id, creature });
  // Never under twice its size, so that it stays sharp when the window moves to a denser screen.
  const pixels = Math.round(size * Math.max(2, devicePixelRatio));
  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d");
    if (!pen) return;
    pen.resetTransform();
    pen.clearRect(0, 0, pixels, pixels);
    const radius = pixels / 2 / REACH;
    pen.setTransform(radius, 0, 0, radius, pixels / 2, pixels / 2);
    draw(pen, colour, 0);
  }, [draw, colour, pixels]);
  return (
    <span aria-hidden="true" style={{ display: "inline-flex", flex: "none" }}>
      <canvas ref={canvas} width={pixels} height={pixels} style={{ width: size, height: size }} />
    </span>
  );
}
