import { go } from "../shell/navigation";
import { Ask } from "../talk/Ask";
import { keyFor } from "../talk/subject";
import { formatDuration, formatMoment, fromIso } from "../time/instant";
import { type Cast, memberOf } from "../traces/cast";
import { STATUSES, Status } from "../traces/Status";
import { folderOf, ownerOf, titleOf } from "../traces/wording";
import { describeUsage, formatCount } from "../usage/figures";
import type { OutlinedTrace } from "./reading";

export function Summary({ trace, cast }: { trace: OutlinedTrace; cast: Cast }) {
  const { runId: run, status } = trace;
  const facts = [
    memberOf(cast, ownerOf(trace)).label,
    trace.project && folderOf(trace.project),
    formatMoment(fromIso(trace.startedAt)),
    formatDuration(trace.durationMs) + (status === "RUNNING" ? " so far" : ""),
    formatCount(trace.spanCount, "span"),
    describeUsage(trace.usage),
  ];
  return (
    <div className="waterfall-summary">
      <div>
        <Status status={status} />
        <h2 className="clip" title={titleOf(trace)}>
          {titleOf(trace)}
        </h2>
        {(status === "RUNNING" || status === "WAITING") && (
          <span className="waterfall-tag" data-status={status} aria-hidden="true">
            {STATUSES[status].label.toLowerCase()}
          </span>
        )}
        {trace.incomplete && status !== "RUNNING" && (
          <span className="waterfall-tag" title="Its root or a parent span has not arrived">
            incomplete
          </span>
        )}
        <Ask key={trace.id} about={[keyFor("trace", trace.id)]} noun="trace" />
      </div>
      <p>
        {facts.flatMap((fact) => (fact ? unbroken(fact) : [])).join(" · ")}
        {run && " · "}
        {run && (
          <button type="button" onClick={() => go({ view: "runs", run, against: null })}>
            Open its run
          </button>
        )}
      </p>
    </div>
  );
}

function unbroken(fact: string): string {
  return fact.replaceAll(" ", "\u00a0");
}
