import { PageLink } from "../plain/PageLink";
import { Quoting } from "../plain/Quoting";
import { formatCount, formatDollars } from "../usage/figures";
import { linkToEvidence, linkToOrganism } from "./links";
import { Tag } from "./parts";
import type { Finding } from "./reading";
import { when } from "./words";

const SHOWN = 3;

export const anchorOf = (id: string) => `finding-${id}`;

export function Worth({ savingUsd, estimateBasis }: Pick<Finding, "savingUsd" | "estimateBasis">) {
  if (!Number(savingUsd)) return estimateBasis && <Tag>Estimate</Tag>;
  return (
    <Tag tone="KEPT">
      {estimateBasis ? "Could save an estimated" : "Could save"} {formatDollars(savingUsd)}
    </Tag>
  );
}

export function FindingCard({ finding }: { finding: Finding }) {
  const { id, title, detail, estimateBasis, uncomfortable, byModel, cases, evidence, organism } = finding;
  return (
    <article className="meditation-finding" id={anchorOf(id)} tabIndex={-1}>
      <header>
        <h4>
          <Quoting text={title} />
        </h4>
        <span className="meditation-tags">
          {uncomfortable && <Tag tone="REVERT">Uncomfortable</Tag>}
          {byModel && <Tag>A model's opinion</Tag>}
          <Worth {...finding} />
        </span>
      </header>
      <p>
        <Quoting text={detail} />
      </p>
      {estimateBasis && (
        <p className="plain-note">
          <strong>Estimate:</strong> <Quoting text={estimateBasis} />
        </p>
      )}
      <Evidence evidence={evidence.slice(0, SHOWN)} />
      {evidence.length > SHOWN && (
        <details>
          <summary className="plain-note">{evidence.length - SHOWN} more</summary>
          <Evidence evidence={evidence.slice(SHOWN)} />
        </details>
      )}
      <p className="plain-note">
        {formatCount(cases, "case")} ·{" "}
        <PageLink className="meditation-link" to={linkToOrganism(organism)}>
          Show {organism} in the reef
        </PageLink>
      </p>
    </article>
  );
}

function Evidence({ evidence }: Pick<Finding, "evidence">) {
  return (
    <ul className="meditation-evidence" aria-label="Evidence">
      {evidence.map((it) => (
        <li key={`${it.position} ${it.text}`}>
          <PageLink className="meditation-link" to={linkToEvidence(it)}>
            {when(it.at)}
            <span className="unseen">, event {it.position}</span>
          </PageLink>
          <span>
            <Quoting text={it.text} />
          </span>
        </li>
      ))}
    </ul>
  );
}
