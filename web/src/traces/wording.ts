import type { Trace } from "./reading";

/** Whether it is one turn of a coding agent. */
function isTurn(trace: Trace): boolean {
  return trace.project !== null || trace.name === "Prompt";
}

/** Turns all bear one name, so their words tell them apart. */
export function titleOf(trace: Trace): string {
  return (isTurn(trace) && trace.inputPreview) || trace.name;
}

/** The name of the organism whose work it is. The first agent that a turn names is only a subagent. */
export function ownerOf(trace: Trace): string {
  return (!isTurn(trace) && trace.agent) || trace.service;
}

export function folderOf(path: string): string {
  return path.split(/[\\/]/).filter(Boolean).at(-1) ?? path;
}
