import { Kept, useKept } from "../plain/kept";

export const UNFILTERED = { text: "", status: "", agent: "", project: "", branch: "", model: "", period: "" };

export type RunFilter = typeof UNFILTERED;

const runFilterChoice = new Kept(UNFILTERED);
export const useRunFilter = () => useKept(runFilterChoice);

/** The one turn that a run's conversation is narrowed to when another page led to it, and the span meant. */
const turnChoice = new Kept<{ run: string; trace: string; span?: string } | null>(null);
export const useTurn = () => useKept(turnChoice);
