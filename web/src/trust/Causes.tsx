import { type ReactNode, useEffect, useRef } from "react";
import { useShowEvent } from "../audit/opening";
import { go } from "../shell/navigation";
import { formatMoment, fromIso } from "../time/instant";
import { CausingAction, CausingOverride } from "./Causing";
import type { Tone } from "./words";

/** A change of a score or of a dimension. */
export interface Cause {
  position: number;
  at: string;
  tone: Tone;
  sentence: string;
  result: string;
  reason?: string | null;
  actionId?: string;
  overrideId?: string | null;
}

interface Props {
  causes: Cause[];
  open: string | undefined;
  onOpen: (event: string) => void;
  children: ReactNode;
}

export function Causes({ causes, open, onOpen, children }: Props) {
  const opened = causes.find(({ position }) => String(position) === open);
  return (
    <div className="trust-causes">
      <div>
        <ol aria-label="Changes">
          {causes.map((cause) => (
            <li key={cause.position}>
              <button
                type="button"
                className="plain-row"
                aria-current={cause === opened}
                onClick={() => onOpen(String(cause.position))}
              >
                <i data-tone={cause.tone} />
                <span>{cause.sentence}</span>
                <time className="plain-note">{formatMoment(fromIso(cause.at))}</time>
                <span>{cause.result}</span>
              </button>
            </li>
          ))}
        </ol>
        {children}
      </div>
      {opened ? (
        <OpenCause key={opened.position} cause={opened} />
      ) : (
        <p className="placeholder">Choose a change to see its cause.</p>
      )}
    </div>
  );
}

function OpenCause({ cause }: { cause: Cause }) {
  const showEvent = useShowEvent();
  const head = useRef<HTMLDivElement>(null);
  useEffect(() => {
    head.current?.scrollIntoView({ block: "nearest" });
  }, []);
  return (
    <section className="trust-cause" aria-label="Cause">
      <h4>{cause.sentence}</h4>
      {cause.reason && <q>{cause.reason}</q>}
      <div className="trust-form" ref={head}>
        <button type="button" className="button" onClick={() => go({ at: fromIso(cause.at) })}>
          View this instant
        </button>
        <button type="button" className="button" onClick={() => showEvent(cause.position)}>
          Event {cause.position}
        </button>
      </div>
      {cause.actionId && <CausingAction id={cause.actionId} />}
      {cause.overrideId && <CausingOverride id={cause.overrideId} />}
    </section>
  );
}
