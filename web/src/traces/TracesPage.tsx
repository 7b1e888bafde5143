import type { ReactNode } from "react";
import { useMind } from "../api/answers";
import { anything, useFilters } from "../plain/filters";
import { go, place } from "../shell/navigation";
import { usePages } from "../shell/Pager";
import { useStore } from "../shell/store";
import { toIso } from "../time/instant";
import { Waterfall } from "../waterfall/Waterfall";
import { useCast } from "./cast";
import { Filters } from "./Filters";
import { type Filter, TRACES_PER_PAGE, traceList } from "./reading";
import { isStatus } from "./Status";
import { TraceList } from "./TraceList";

const CHECKS = { text: anything, status: isStatus, service: anything };

export default function TracesPage() {
  const { at, trace: pinned, selection } = useStore(place);
  const [chosen, choose] = useFilters("traces", CHECKS);
  const typed = chosen as Filter;
  const organism = selection.find((each) => each.kind === "organism");
  const period = selection.find((each) => each.kind === "period");
  const filter = {
    ...typed,
    ...(organism && { agent: organism.id, service: undefined }),
    ...(period && { since: toIso(period.from), until: toIso(period.to) }),
  };
  const pages = usePages(JSON.stringify([filter, at]));
  const list = useMind(traceList, { filter, first: TRACES_PER_PAGE, after: pages.after }, at);
  const traces = list.data?.traces.nodes ?? [];
  const cast = useCast([...new Set(traces.map((trace) => trace.agent ?? trace.service))].sort().join());
  const selected = pinned ?? selection.find((each) => each.kind === "span")?.traceId ?? traces[0]?.id ?? null;
  const show = (trace: string | null) =>
    go({ trace, selection: selection.filter((each) => each.kind !== "span" || each.traceId === trace) });

  const head = (summary: ReactNode) => (
    <div className="waterfall-head">
      {summary}
      {pinned && (
        <button type="button" className="button" onClick={() => show(null)}>
          Follow newest
        </button>
      )}
    </div>
  );
  return (
    <div className="split">
      <TraceList
        answer={list}
        pages={pages}
        cast={cast}
        filtered={Object.values(filter).some(Boolean)}
        past={at !== null}
        selected={selected}
        onSelect={show}
      >
        <Filters
          filter={typed}
          onFilter={({ text, status, service }) =>
            choose({ text: text ?? undefined, status: status ?? undefined, service: service ?? undefined })
          }
          cast={cast}
          organism={organism?.id}
          period={period}
        />
      </TraceList>
      <section className="panel waterfall" aria-label="Waterfall">
        {selected ? (
          <Waterfall id={selected} head={head} />
        ) : (
          <p className="placeholder">A trace's steps show here, each as a bar as long as it took.</p>
        )}
      </section>
    </div>
  );
}
