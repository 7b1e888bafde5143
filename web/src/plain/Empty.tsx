import type { ReactNode } from "react";
import { go } from "../shell/navigation";
import type { Asked } from "./Calm";

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="plain-empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

/** Stands in for an answer that has not come. The banner says why, if it failed. */
export function Unanswered({ asked, what }: { asked: Asked<unknown>; what: string }) {
  if (asked.data) return null;
  return (
    <p className="placeholder" aria-busy={asked.busy}>
      {asked.busy ? "Loading…" : `The ${what} could not be loaded.`}
    </p>
  );
}

export function BackToLive() {
  return (
    <button type="button" className="button" onClick={() => go({ at: null })}>
      See the present
    </button>
  );
}

export function HowToRecord() {
  return (
    <>
      <p>Connect an agent, or import what Claude Code and Codex have already done.</p>
      <button type="button" className="button" onClick={() => go({ view: "reef" })}>
        See how
      </button>
    </>
  );
}
