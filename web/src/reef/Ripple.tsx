import type { CSSProperties } from "react";
import { useAnswer } from "../api/answers";
import { rippleOf } from "./layout/ripples";
import type { Step } from "./readings";
import { MEDITATION } from "./reflection";
import type { Scene } from "./scene";
import { SubjectQuery, subjectIn } from "./subject";
import "./ripple.css";

/** Rings of the page's own, since on the canvas each frame would have to paint them. */
export default function Ripple({ step, scene }: { step: Step; scene: Scene }) {
  const subject = subjectIn(useAnswer(SubjectQuery, { traceId: step.traceId, spanId: step.id }).data);
  if (!subject) return null;
  const home = scene.homes.get(subject.organism) ?? scene.homes.get(MEDITATION);
  const { x, y, reach, seconds } = rippleOf(home, scene.regions, subject.ofSoul);
  const style = { left: x, top: y, "--reach": `${reach}px`, "--period": `${seconds}s` } as CSSProperties;
  return (
    <div className="reef-ripple" data-soul={subject.ofSoul} style={style}>
      <i />
      <i />
      <i />
    </div>
  );
}
