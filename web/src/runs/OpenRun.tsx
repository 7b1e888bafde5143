import { graphql, type ResultOf } from "../api/graphql";
import { useArrival } from "../plain/arrival";
import { useCalm, useMoment } from "../plain/Calm";
import { BackToLive, Empty, Unanswered } from "../plain/Empty";
import { Facts } from "../plain/Facts";
import { IconButton } from "../plain/Icon";
import { withinProject } from "../plain/paths";
import { go } from "../shell/navigation";
import { Ask } from "../talk/Ask";
import { keyFor } from "../talk/subject";
import { formatDuration, formatMoment, fromIso } from "../time/instant";
import { Status } from "../traces/Status";
import { formatCost, formatCount, formatTokens, itemiseTokens, UsageFields } from "../usage/figures";
import { Conversation } from "./Conversation";

const RunQuery = graphql(
  `query Run($at: DateTime, $id: ID!) {
    mind(at: $at) {
      run(id: $id) {
        id title project branch status startedAt endedAt durationMs traceCount spanCount errorCount files commits
        usage { llmCalls toolCalls ...UsageFields }
      }
      models: usageBy(by: MODEL, runId: $id) { key }
    }
  }`,
  [UsageFields],
);

type Run = NonNullable<ResultOf<typeof RunQuery>["mind"]["run"]>;

export function OpenRun({ id, chosen }: { id: string; chosen: boolean }) {
  const asked = useCalm(RunQuery, { id });
  const { at } = useMoment();
  const run = asked.data?.run;
  const models = asked.data?.models.flatMap(({ key }) => key ?? []) ?? [];
  return (
    <section
      className="panel"
      aria-label="Open run"
      aria-busy={asked.busy}
      tabIndex={-1}
      ref={useArrival(chosen)}
    >
      <header className="runs-head">
        {run && <Status status={run.status} />}
        <div>
          <h2 title={run?.title}>{run?.title ?? "Run"}</h2>
          <p className="plain-note">
            {run &&
              [formatMoment(fromIso(run.startedAt)), run.project, run.branch, models.join(", ")]
                .filter(Boolean)
                .join(" · ")}
          </p>
        </div>
        {run && <Ask about={[keyFor("run", id)]} noun="run" />}
        {chosen && <IconButton icon="close" label="Close the run" onClick={() => go({ run: null })} />}
      </header>
      <Unanswered asked={asked} what="run" />
      {run === null && (
        <Empty
          title={at === null ? "This workspace has no such run" : "This run had not begun at this instant"}
        >
          {at !== null && <BackToLive />}
        </Empty>
      )}
      {run && (
        <>
          <Totals run={run} />
          <Changes
            title="file"
            verb="written"
            items={run.files.map((path) => withinProject(path, run.project))}
          />
          <Changes title="commit" verb="made" items={run.commits} />
          <Conversation run={id} revision={progressOf(run)} />
        </>
      )}
    </section>
  );
}

/** Changes when the run has, so that its conversation is not read again for the events of other runs. */
function progressOf({ status, endedAt, spanCount, errorCount, usage }: Run): string {
  return JSON.stringify([status, endedAt, spanCount, errorCount, usage]);
}

function Totals({ run }: { run: Run }) {
  const facts = {
    Turns: formatCount(run.traceCount),
    Duration: formatDuration(run.durationMs),
    "Model calls": formatCount(run.usage.llmCalls),
    "Tool calls": formatCount(run.usage.toolCalls),
    Errors: <span className={run.errorCount ? "plain-failed" : ""}>{formatCount(run.errorCount)}</span>,
    Tokens: <span title={itemiseTokens(run.usage)}>{formatTokens(run.usage)}</span>,
    "Cost at list prices": formatCost(run.usage),
  };
  return <Facts className="runs-totals" facts={facts} />;
}

function Changes({ title, verb, items }: { title: string; verb: string; items: string[] }) {
  if (items.length === 0) return null;
  const summary = `${formatCount(items.length, title)} ${verb}`;
  return (
    <details className="runs-changes">
      <summary className="clip">
        {summary} <span className="plain-note">{items.slice(0, 8).join(", ")}</span>
      </summary>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <ul tabIndex={0} aria-label={summary}>
        {[...new Set(items)].map((item) => (
          <li key={item}>
            <code>{item}</code>
          </li>
        ))}
      </ul>
    </details>
  );
}
