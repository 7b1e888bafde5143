import type { Answer } from "../api/answers";
import { Pager, type Pages } from "../shell/Pager";
import { formatDuration, formatMoment, fromIso, toLocalText } from "../time/instant";
import { formatCost, formatCount, formatTokens, tokensOf } from "../usage/figures";
import { Filters } from "./Filters";
import { type Filter, TRACES_PER_PAGE, type Trace, type Traces } from "./reading";
import { Status } from "./Status";
import "./traces.css";

interface Props {
  answer: Answer<Traces>;
  pages: Pages;
  filter: Filter;
  onFilter: (filter: Filter) => void;
  selected: string | null;
  onSelect: (id: string) => void;
}

export function TraceList({ answer: { data, busy }, pages, filter, onFilter, selected, onSelect }: Props) {
  const filtered = Object.values(filter).some(Boolean);
  return (
    <section className="panel traces" aria-label="Traces" aria-busy={busy}>
      <div className="panel-head">
        <h2>Traces</h2>
        <Filters filter={filter} onFilter={onFilter} />
      </div>
      {!data && <p className="placeholder">{busy ? "Loading…" : "The traces could not be loaded."}</p>}
      {data?.traces.nodes.length === 0 && (
        <p className="placeholder">
          {filtered ? "No trace matches." : "No trace had begun at this instant."}
        </p>
      )}
      {data && data.traces.nodes.length > 0 && (
        <>
          <ul key={pages.after}>
            {data.traces.nodes.map((trace) => (
              <li key={trace.id}>
                <Row trace={trace} selected={trace.id === selected} onSelect={onSelect} />
              </li>
            ))}
          </ul>
          <Pager
            pages={pages}
            size={TRACES_PER_PAGE}
            noun="trace"
            labels={["Newer", "Older"]}
            page={data.traces}
          />
        </>
      )}
    </section>
  );
}

function Row({
  trace,
  selected,
  onSelect,
}: {
  trace: Trace;
  selected: boolean;
  onSelect: Props["onSelect"];
}) {
  const startedAt = fromIso(trace.startedAt);
  const cost = formatCost(trace.usage);
  return (
    <button type="button" className="trace" aria-current={selected} onClick={() => onSelect(trace.id)}>
      <Status status={trace.status} />
      <span className="trace-line">
        <span className="trace-name clip" title={trace.name}>
          {trace.name}
        </span>
        <span>{formatDuration(trace.durationMs)}</span>
        <time dateTime={trace.startedAt} title={toLocalText(startedAt)}>
          {formatMoment(startedAt)}
        </time>
      </span>
      <span className="trace-line trace-facts">
        <span className="clip">{trace.agent ?? trace.service}</span>
        <span>{formatCount(trace.spanCount, "span")}</span>
        {tokensOf(trace.usage) > 0 && <span>{formatTokens(trace.usage)} tokens</span>}
        {cost && <span>{cost}</span>}
      </span>
    </button>
  );
}
