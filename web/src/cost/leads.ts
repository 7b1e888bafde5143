import { openWaterfall } from "../plain/jumps";
import { useTurn } from "../runs/choices";
import { go } from "../shell/navigation";

/** Opens a run, at one turn if a trace is given. A trace that is in no run has only its waterfall. */
export function useLead(): (run: string | null | undefined, trace?: string, span?: string) => void {
  const [, setTurn] = useTurn();
  return (run, trace, span) => {
    if (run) {
      setTurn(trace ? { run, trace, span } : null);
      go({ view: "runs", run, against: null });
    } else if (trace) openWaterfall(trace, span);
  };
}
