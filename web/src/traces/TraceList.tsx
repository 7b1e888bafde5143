import type { ReactNode } from "react";
import type { Answer } from "../api/answers";
import { go } from "../shell/navigation";
import { Pager, type Pages } from "../shell/Pager";
import { formatDuration, formatMoment, fromIso, toLocalText } from "../time/instant";
import { formatCost, formatCount, formatTokens, tokensOf } from "../usage/figures";
import { type Cast, memberOf } from "./cast";
import { TRACES_PER_PAGE, type Trace, type Traces } from "./reading";
import { Status } from "./Status";
import { folderOf, ownerOf, titleOf } from "./wording";
import "./traces.css";

interface Props {
  answer: Answer<Traces>;
  pages: Pages;
  cast: Cast;
  filtered: boolean;
  past: boolean;
  children: ReactNode;
  selected: string | null;
  onSelect: (id: string) => void;
}

export function TraceList({ answer: { data, busy }, pages, cast, selected, onSelect, ...props }: Props) {
  return (
    <section className="panel traces" aria-label="Traces" aria-busy={busy}>
      <div className="panel-head">
        <h2 className="unseen">Traces</h2>
        {props.children}
      </div>
      {!data && <p className="placeholder">{busy ? "Loading…" : "The traces could not be loaded."}</p>}
      {data?.traces.nodes.length === 0 && <Empty {...props} />}
      {data && data.traces.nodes.length > 0 && (
        <>
          <ul key={pages.after}>
            {data.traces.nodes.map((trace) => (
              <li key={trace.id}>
                <Row trace={trace} cast={cast} selected={trace.id === selected} onSelect={onSelect} />
                {trace.runId && (
                  <button
                    type="button"
                    className="traces-run"
                    aria-label={`Run of ${titleOf(trace)}`}
                    onClick={() => go({ view: "runs", run: trace.runId, against: null })}
                  >
                    Run
                  </button>
                )}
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

function Empty({ filtered, past }: Pick<Props, "filtered" | "past">) {
  const [words, action] = filtered
    ? ["No trace matches. Try fewer words, or loosen a filter."]
    : past
      ? ["No trace had begun at this instant.", { label: "Go to the present", to: { at: null } }]
      : [
          "No traces yet. They appear here as soon as an agent sends one.",
          { label: "Connect an agent", to: { view: "reef" as const } },
        ];
  return (
    <div className="placeholder">
      <p>{words}</p>
      {action && (
        <button type="button" className="button" onClick={() => go(action.to)}>
          {action.label}
        </button>
      )}
    </div>
  );
}

function Row(props: Pick<Props, "cast" | "onSelect"> & { trace: Trace; selected: boolean }) {
  const { trace, cast, selected, onSelect } = props;
  const startedAt = fromIso(trace.startedAt);
  const cost = formatCost(trace.usage);
  return (
    <button type="button" className="trace" aria-current={selected} onClick={() => onSelect(trace.id)}>
      <Status status={trace.status} />
      <span className="trace-line">
        <span className="trace-name clip" title={titleOf(trace)}>
          {titleOf(trace)}
        </span>
        <span>{formatDuration(trace.durationMs)}</span>
        <time dateTime={trace.startedAt} title={toLocalText(startedAt)}>
          {formatMoment(startedAt)}
        </time>
      </span>
      <span className="trace-line trace-facts">
        <span className="clip" title={trace.project ?? undefined}>
          {trace.project && `${folderOf(trace.project)} · `}
          {memberOf(cast, ownerOf(trace)).label}
        </span>
        <span>{formatCount(trace.spanCount, "span")}</span>
        {tokensOf(trace.usage) > 0 && <span>{formatTokens(trace.usage)} tokens</span>}
        {cost && <span>{cost}</span>}
      </span>
    </button>
  );
}
