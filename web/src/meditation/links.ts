import { spanOf } from "../plain/jumps";
import { writePlace } from "../shell/place";

export interface Witnessed {
  position: number | string;
  traceId: string | null;
  spanId: string | null;
}

export const linkTo = (what: "report" | "proposal" | "lesson", id: string) =>
  writePlace({ filters: { [`meditation.${what}`]: id }, view: "meditation" });

export const linkToOrganism = (id: string) => writePlace({ selection: [{ kind: "organism", id }] });

/** Its span in the waterfall, or else its event in the audit trail. */
export function linkToEvidence({ position, traceId, spanId }: Witnessed): string {
  if (!traceId) return writePlace({ view: "audit", filters: { "audit.event": String(position) } });
  return writePlace({
    view: "traces",
    trace: traceId,
    selection: spanId ? [spanOf({ traceId, spanId })] : [],
  });
}
