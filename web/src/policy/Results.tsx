import { useCalm } from "../plain/Calm";
import { Pager, usePages } from "../shell/Pager";
import { formatMoment, fromIso } from "../time/instant";
import { formatCount } from "../usage/figures";
import { RESULTS_PAGE, type Result, ResultsQuery } from "./reading";

export function Results() {
  const pages = usePages("results");
  const { data, busy } = useCalm(ResultsQuery, { first: RESULTS_PAGE, after: pages.after });
  if (!data) return null;
  return (
    <section
      className="policy-card policy-rules policy-results"
      aria-label="Reported results"
      aria-busy={busy}
    >
      <h3>Reported results</h3>
      {data.results.totalCount === 0 ? (
        <p className="plain-note">
          None yet. Report a check with <code>mindscape result run unit -- pytest</code>
        </p>
      ) : (
        <>
          <ul>
            {data.results.nodes.map((result) => (
              <Row key={result.position} result={result} />
            ))}
          </ul>
          <Pager
            pages={pages}
            size={RESULTS_PAGE}
            noun="result"
            labels={["Newer", "Older"]}
            page={data.results}
          />
        </>
      )}
    </section>
  );
}

function Row({ result }: { result: Result }) {
  const { passed, value, attempt } = result;
  const counts = Object.entries({ passed: result.passes, failed: result.failures, skipped: result.skips });
  const figures = [value, ...counts.map(([how, count]) => count && `${formatCount(count)} ${how}`)];
  const about = [
    attempt && attempt > 1 && `attempt ${attempt}`,
    result.project,
    result.commit?.slice(0, 7),
    result.agent,
  ];
  return (
    <li>
      <span className="policy-badge" data-tone={passed === null ? undefined : passed ? "MET" : "MISSED"}>
        {passed === null ? (value === null ? "Skipped" : "Number") : passed ? "Passed" : "Failed"}
      </span>
      <div>
        <p>
          <b>{result.name}</b> {figures.filter(Boolean).join(", ")}
        </p>
        {result.detail && <code>{result.detail}</code>}
      </div>
      <p className="plain-note">{[...about, formatMoment(fromIso(result.at))].filter(Boolean).join(" · ")}</p>
    </li>
  );
}
