import type { ReactNode } from "react";
import { useRevision } from "../memory/asking";
import { useCalm } from "../plain/Calm";
import { Empty, Unanswered } from "../plain/Empty";
import { PageLink } from "../plain/PageLink";
import { Quoting } from "../plain/Quoting";
import { writePlace } from "../shell/place";
import { formatDuration } from "../time/instant";
import { anchorOf, FindingCard, Worth } from "./FindingCard";
import { linkTo } from "./links";
import { Copy, Part, Revert, Standing, Tag } from "./parts";
import { type Report, ReportQuery } from "./reading";
import { ERASED, OCCASIONS, OUTCOMES, UNFINISHED, when } from "./words";

const LEADING = 3;

export interface Opened {
  id: string;
  governs: boolean;
  back: ReactNode;
}

export function OpenReport({ id, governs, back }: Opened) {
  const asked = useCalm(ReportQuery, { id }, useRevision());
  const report = asked.data?.meditation;
  return (
    <>
      <header className="panel-head">
        {back}
        <h2>{report ? `${OCCASIONS[report.occasion]}, ${when(report.startedAt)}` : "Report"}</h2>
        {report?.ending === "WHOLE" && (
          <>
            <Copy label="Copy as Markdown" text={report.markdown} />
            <button type="button" className="button" onClick={() => download(report)}>
              Download
            </button>
          </>
        )}
      </header>
      <Unanswered asked={asked} what="report" />
      {report === null && <Empty title="There is no such report at this instant" />}
      {report?.ending === "WHOLE" && <Whole report={report} governs={governs} />}
      {report && report.ending !== "WHOLE" && (
        <Empty title="This meditation has no report">
          <p>{report.ending ? UNFINISHED[report.ending] : "It is still under way."}</p>
        </Empty>
      )}
    </>
  );
}

function download({ markdown, startedAt }: Report): void {
  const href = URL.createObjectURL(new Blob([markdown], { type: "text/markdown" }));
  const name = `meditation-${startedAt.slice(0, 10)}.md`;
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function Whole({ report, governs }: { report: Report; governs: boolean }) {
  const { id, summary, seconds, audited, findings, sections, proposed, verified, deferred } = report;
  return (
    <div className="plain-scroll meditation-body">
      <p className="plain-note">
        {summary} It took {formatDuration((seconds ?? 0) * 1000)}
        {audited && ", and held the monthly audit of identity"}.{" "}
        <PageLink className="meditation-link" to={writePlace({ view: "traces", trace: id })}>
          Trace
        </PageLink>
      </p>
      {findings.length > 0 && (
        <Part title="What matters most">
          <ol className="meditation-leading">
            {findings.slice(0, LEADING).map((finding) => (
              <Leading key={finding.id} finding={finding} proposed={proposed} />
            ))}
          </ol>
        </Part>
      )}
      {sections.map(({ layer, title, hasEvidence, remarks, findings }) => (
        <Part key={layer} title={title}>
          <Lines lines={remarks} faint={!hasEvidence} />
          {findings.map((finding) => (
            <FindingCard key={finding.id} finding={finding} />
          ))}
        </Part>
      ))}
      <Part title="Proposed changes">
        {proposed.length === 0 && <p className="plain-note">None.</p>}
        <ul className="meditation-changes">
          {proposed.map((it) => (
            <li key={it.id}>
              <p>
                <ToProposal id={it.id} /> <Quoting text={it.what ?? ERASED} />
              </p>
              <Standing {...it} />
              {governs && it.status === "APPLIED" && <Revert id={it.id} />}
            </li>
          ))}
        </ul>
      </Part>
      {verified.length > 0 && (
        <Part title="Earlier changes">
          <ul className="meditation-changes">
            {verified.map(({ proposalId, outcome, text }) => (
              <li key={proposalId}>
                <p>
                  <ToProposal id={proposalId} /> <Quoting text={text} />
                </p>
                <Tag tone={outcome}>{OUTCOMES[outcome]}</Tag>
              </li>
            ))}
          </ul>
        </Part>
      )}
      <Part title="Deferred">
        <Lines lines={deferred.length > 0 ? deferred : ["Nothing."]} faint={deferred.length === 0} />
      </Part>
    </div>
  );
}

function Leading({ finding, proposed }: { finding: Report["findings"][number] } & Pick<Report, "proposed">) {
  const remedy = proposed.find(({ why }) => why?.id === finding.id);
  return (
    <li>
      <div>
        <button type="button" onClick={() => document.getElementById(anchorOf(finding.id))?.focus()}>
          <Quoting text={finding.title} />
        </button>
        {remedy?.what && (
          <p>
            <ToProposal id={remedy.id} /> <Quoting text={remedy.what} />
          </p>
        )}
      </div>
      <Worth {...finding} />
    </li>
  );
}

function ToProposal({ id }: { id: string }) {
  return (
    <PageLink className="meditation-link" to={linkTo("proposal", id)}>
      Proposal {id}
    </PageLink>
  );
}

function Lines({ lines, faint }: { lines: string[]; faint: boolean }) {
  if (lines.length === 0) return null;
  return (
    <ul className={faint ? "plain-note" : "meditation-lines"}>
      {[...new Set(lines)].map((line) => (
        <li key={line}>
          <Quoting text={line} />
        </li>
      ))}
    </ul>
  );
}
