import { useEffect, useRef } from "react";
import { formatCount } from "../../usage/figures";
import type { Call } from "../readings";
import { drawAvatar } from "./draw";
import { NO_FLOCK, noticed, shapeAt, stillShape } from "./layout";

const SIZE = 64;
const RESTING_FRAME_MS = 60;

interface Props {
  name: string;
  writing: boolean;
  /** Those of the thread's last reply. */
  calls: readonly Call[];
}

const seconds = () => performance.now() / 1000;

export function Avatar({ name, writing, calls }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const flock = useRef(NO_FLOCK);
  const wasWriting = useRef(false);
  const statuses = calls.map(({ status }) => status).join();

  // biome-ignore lint/correctness/useExhaustiveDependencies: `statuses` stands for `calls`
  useEffect(() => {
    // A reply that stood before it came into view has no droplets.
    if (writing || wasWriting.current) {
      const before = wasWriting.current ? flock.current : NO_FLOCK;
      const each = calls.map(({ status }) => status);
      flock.current = noticed(before, each, !writing, seconds());
    }
    wasWriting.current = writing;

    const pen = canvas.current?.getContext("2d");
    if (!pen) return;
    const reduced = matchMedia("(prefers-reduced-motion: reduce)");
    let frame = 0;
    let rest: ReturnType<typeof setTimeout> | undefined;
    const halt = () => {
      cancelAnimationFrame(frame);
      clearTimeout(rest);
    };
    const draw = () => {
      halt();
      if (document.hidden) return;
      const shape = reduced.matches ? stillShape(flock.current) : shapeAt(flock.current, seconds());
      drawAvatar(pen, shape, writing);
      if (reduced.matches) return;
      if (shape.droplets.length > 0) frame = requestAnimationFrame(draw);
      else rest = setTimeout(draw, RESTING_FRAME_MS);
    };
    draw();
    reduced.addEventListener("change", draw);
    document.addEventListener("visibilitychange", draw);
    return () => {
      halt();
      reduced.removeEventListener("change", draw);
      document.removeEventListener("visibilitychange", draw);
    };
  }, [writing, statuses]);

  const work = calls.length > 0 ? `, with ${formatCount(calls.length, "tool call")}` : "";
  const pixels = Math.round(SIZE * devicePixelRatio);
  return (
    <canvas
      ref={canvas}
      className="talk-avatar"
      width={pixels}
      height={pixels}
      role="img"
      aria-label={writing ? `${name} is answering${work}` : `${name} is at rest`}
    />
  );
}
