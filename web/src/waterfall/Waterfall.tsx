import { type ReactNode, useMemo } from "react";
import { useAnswer } from "../api/answers";
import { place } from "../shell/navigation";
import { useStore } from "../shell/store";
import { fromIso, MILLISECOND } from "../time/instant";
import { useCast } from "../traces/cast";
import { Body } from "./Body";
import { axisLength } from "./geometry";
import { type Presence, TracePresence, useOutline } from "./reading";
import { Summary } from "./Summary";
import "./waterfall.css";

interface Props {
  id: string;
  /** Puts the trace's title into a head with the controls of wherever it is shown. */
  head: (summary: ReactNode) => ReactNode;
  collapsed?: boolean;
  /** Whether details open only for rows chosen here: over the reef, a card already tells of the others. */
  reticent?: boolean;
}

export function Waterfall(props: Props) {
  const { data, busy } = useAnswer(TracePresence, { id: props.id });
  const presence = data?.mind.trace;
  if (presence) return <Outlined {...props} presence={presence} />;
  return <Absent {...props} busy={busy} why={data && "This workspace has no such trace."} />;
}

function Outlined({ presence, ...props }: Props & { presence: Presence }) {
  const { at } = useStore(place);
  const { trace, rows, busy, asking, wholeMs } = useOutline(presence, at);
  const organisms = useMemo(() => new Set(rows.map((row) => row.organism)).size, [rows]);
  const cast = useCast(`${presence.id} ${organisms}`);
  if (!trace) {
    return (
      <Absent {...props} busy={busy} why={trace === null && "This trace had not begun at this instant."} />
    );
  }
  const live = trace.status === "RUNNING" ? trace.durationMs : null;
  return (
    <>
      {props.head(<Summary trace={trace} cast={cast} />)}
      {!props.collapsed && (
        <Body
          key={trace.id}
          rows={rows}
          asking={asking}
          cast={cast}
          busy={busy || trace.id !== props.id}
          traceMs={trace.durationMs}
          axisMs={axisLength(Math.max(wholeMs, trace.durationMs), rows)}
          viewedMs={at === null ? live : (at - fromIso(trace.startedAt)) / MILLISECOND}
          crowded={organisms > 1}
          reticent={props.reticent ?? false}
        />
      )}
    </>
  );
}

function Absent({ head, collapsed, busy, why }: Props & { busy: boolean; why: string | false | undefined }) {
  return (
    <>
      {head(<h2 className="waterfall-summary">Waterfall</h2>)}
      {!collapsed && (
        <p className="placeholder" aria-busy={busy && !why}>
          {why || (busy ? "Loading…" : "The trace could not be loaded.")}
        </p>
      )}
    </>
  );
}
