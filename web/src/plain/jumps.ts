import { go } from "../shell/navigation";
import type { Selected } from "../shell/selected";
import { fromIso } from "../time/instant";

export interface SpanAddress {
  traceId: string;
  spanId: string;
}

export const spanOf = ({ traceId, spanId }: SpanAddress): Selected => ({ kind: "span", traceId, spanId });

export function openWaterfall(traceId: string, spanId?: string): void {
  go({ view: "traces", trace: traceId, selection: spanId ? [spanOf({ traceId, spanId })] : [] });
}

export function openReef(at: string, selected: Selected | null): void {
  go({ view: "reef", at: fromIso(at), selection: selected ? [selected] : [] });
}
