import type { Actions } from "../scene";
import { drawAurora, drawEmbers } from "./deep";
import { drawExpedition, drawTether } from "./expeditions";
import type { Frame } from "./frame";
import { drawGate, drawPulses, drawTentacles } from "./portals";

/** The parts of the actions layer that lie behind the creatures. */
export function drawActionsBelow(frame: Frame, actions: Actions): void {
  drawAurora(frame, actions.aurora);
  drawEmbers(frame, actions.embers);
  drawTentacles(frame, actions.tentacles);
  for (const expedition of actions.expeditions) drawTether(frame, expedition);
}

export function drawActionsAbove(frame: Frame, actions: Actions): void {
  drawPulses(frame, actions.gates);
  for (const gate of actions.gates) drawGate(frame, gate);
  for (const expedition of actions.expeditions) drawExpedition(frame, expedition);
}
