import { useInView } from "../plain/arrival";
import { useMoment } from "../plain/Calm";
import { BackToLive, Empty, HowToRecord, Unanswered } from "../plain/Empty";
import { IconButton } from "../plain/Icon";
import { nameProject } from "../plain/paths";
import { go } from "../shell/navigation";
import { Pager } from "../shell/Pager";
import { formatMoment, fromIso, toLocalText } from "../time/instant";
import { Status } from "../traces/Status";
import { formatCost, formatCount } from "../usage/figures";
import { UNFILTERED, useRunFilter, useTurn } from "./choices";
import { type ListedRun, type Listing, RUNS_PER_PAGE } from "./listing";
import { RunFilters } from "./RunFilters";

interface Props {
  open: string | null;
  against: string | null;
}

export function RunList({ listing: { asked, pages }, ...chosen }: Props & { listing: Listing }) {
  const runs = asked.data?.runs;
  return (
    <section className="panel" aria-label="Runs" aria-busy={asked.busy}>
      <RunFilters newest={runs?.nodes[0]?.id} />
      <Unanswered asked={asked} what="runs" />
      {runs?.nodes.length === 0 && pages.index === 0 ? (
        <NoRuns traced={Boolean(asked.data?.beganAt)} />
      ) : (
        runs && (
          <>
            <ul className="plain-scroll" key={pages.after}>
              {runs.nodes.map((run) => (
                <Row key={run.id} run={run} {...chosen} />
              ))}
            </ul>
            <Pager pages={pages} size={RUNS_PER_PAGE} noun="run" labels={["Newer", "Older"]} page={runs} />
          </>
        )
      )}
    </section>
  );
}

function Row({ run, open, against }: Props & { run: ListedRun }) {
  const [, setTurn] = useTurn();
  const row = useInView(run.id === open);
  const startedAt = fromIso(run.startedAt);
  const compare = () => go({ run: open, against: run.id });
  const where = [run.project && nameProject(run.project), run.branch].filter(Boolean).join(" · ");
  return (
    <li ref={row} className="runs-item" data-against={run.id === against}>
      <button
        type="button"
        className="plain-row runs-row"
        aria-current={run.id === open}
        onClick={(event) => {
          setTurn(null);
          if (event.shiftKey && run.id !== open) compare();
          else go({ run: run.id, against: null });
        }}
      >
        <Status status={run.status} />
        <span className="runs-line">
          <span className="runs-title clip" title={run.title}>
            {run.title}
          </span>
          <span>{formatCost(run.usage)}</span>
        </span>
        <span className="runs-line plain-note">
          <time dateTime={run.startedAt} title={toLocalText(startedAt)}>
            {formatMoment(startedAt).replace(/:\d\d$/, "")}
          </time>
          <span className="clip" title={where}>
            {where}
          </span>
          {run.errorCount > 0 && <span className="plain-failed">{formatCount(run.errorCount, "error")}</span>}
          <span>{formatCount(run.traceCount, "turn")}</span>
        </span>
      </button>
      {run.id !== open && <IconButton icon="compare" label={`Compare with ${run.title}`} onClick={compare} />}
    </li>
  );
}

function NoRuns({ traced }: { traced: boolean }) {
  const [filter, setFilter] = useRunFilter();
  const { at } = useMoment();
  if (Object.values(filter).some(Boolean)) {
    return (
      <Empty title="No run matches">
        <button type="button" className="button" onClick={() => setFilter(UNFILTERED)}>
          Clear the filters
        </button>
      </Empty>
    );
  }
  if (at !== null) {
    return (
      <Empty title="No run had begun at this instant">
        <BackToLive />
      </Empty>
    );
  }
  return (
    <Empty title="No runs yet">
      <p>A run is one conversation with an agent.</p>
      {traced ? (
        <>
          <p>
            The traces here name none. Those that share a <code>gen_ai.conversation.id</code> become a run.
          </p>
          <button type="button" className="button" onClick={() => go({ view: "traces" })}>
            See the traces
          </button>
        </>
      ) : (
        <HowToRecord />
      )}
    </Empty>
  );
}
