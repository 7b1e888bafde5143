import { useRef } from "react";
import { Unanswered } from "../plain/Empty";
import { clamp } from "../reef/layout/geometry";
import { useSize } from "../shell/size";
import { useMemory } from "./asking";
import { useMemoryFilters } from "./filters";
import { GraphQuery, Web } from "./Web";
import "./graph.css";

const AREA_EACH = 12_500;

/** The weightiest of the scope, as many as can be read; or those around the open entity. */
export function Graph({ open }: { open: string | null }) {
  const [{ kind, tier, graph }, change] = useMemoryFilters();
  const frame = useRef<HTMLDivElement>(null);
  const size = useSize(frame);
  const first = 4 * Math.round(clamp((size.width * size.height) / AREA_EACH, 16, 120) / 4);
  const kinds = kind && [kind];
  const whole = useMemory(GraphQuery, { first, kinds, wanted: size.width > 0 });
  const inTier = (node: { id: string; tier: string }) => !tier || node.tier === tier;
  const absent =
    !!whole.data?.memoryGraph &&
    !whole.data.memoryGraph.nodes.some((node) => node.id === open && inTier(node));
  const around = graph === "around" || absent ? open : null;
  const near = useMemory(GraphQuery, { first: Math.min(first, 32), kinds, around, wanted: around !== null });
  const close = around !== null && near.data?.memoryGraph?.nodes.length ? near.data.memoryGraph : undefined;
  const shown = close ?? whole.data?.memoryGraph;
  const nodes = shown?.nodes.filter((node) => inTier(node) || node.id === open) ?? [];
  return (
    <section className="memory-graph" aria-label="Graph" aria-busy={whole.busy || near.busy}>
      <div className="memory-graph-frame" ref={frame}>
        <Unanswered asked={whole} what="graph" />
        {shown && nodes.length === 0 && <p className="placeholder">No entities here.</p>}
        {shown && size.width > 0 && <Web nodes={nodes} edges={shown.edges} size={size} open={open} />}
      </div>
      <div className="memory-graph-foot">
        <p className="memory-legend">
          <span data-line="fact">A fact</span>
          <span data-line="together">Mentioned together</span>
          <span data-line="hollow">Still in L0</span>
          <span data-line="ringed">In a community</span>
        </p>
        {open && (
          <button
            type="button"
            className="button"
            aria-pressed={around !== null}
            disabled={absent}
            onClick={() => change({ graph: graph ? undefined : "around" })}
          >
            Neighbours only
          </button>
        )}
      </div>
    </section>
  );
}
