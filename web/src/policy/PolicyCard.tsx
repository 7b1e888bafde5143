import type { ReactNode } from "react";
import { formatDuration, formatMoment, fromIso } from "../time/instant";
import { formatCount } from "../usage/figures";
import { BudgetRow } from "./Budgets";
import type { Policy } from "./reading";
import { EFFECTS, tellNames } from "./words";

export function PolicyCard({ policy }: { policy: Policy }) {
  const { name, text, gateSequence } = policy;
  return (
    <article className="policy-card policy-rules" aria-label={`Policy ${name}`}>
      <header>
        <h3>{name}</h3>
        <p className="plain-note">
          Applied {formatMoment(fromIso(policy.appliedAt))} by {policy.appliedBy}
        </p>
      </header>
      {policy.description && <p>{policy.description}</p>}
      {gateSequence.length > 0 && <p className="plain-note">Gate sequence: {gateSequence.join(" → ")}</p>}
      <Part title="Budgets">
        {policy.budgets.map((budget) => (
          <BudgetRow key={budget.id} budget={budget} />
        ))}
      </Part>
      <Part title="Gates">
        {policy.gates.map(({ id, effect, description, conditions }) => (
          <li key={id}>
            <span className="policy-badge" data-tone={conditions.length > 0 ? effect : undefined}>
              {conditions.length > 0 ? EFFECTS[effect] : "In words"}
            </span>
            <div>
              <p>
                <b>{id}</b> {description}
              </p>
              {conditions.length > 0 ? (
                <code>{conditions.join("; ")}</code>
              ) : (
                <p className="plain-note">It has no condition, so it stops nothing.</p>
              )}
            </div>
          </li>
        ))}
      </Part>
      <Part title="Tiers">
        {policy.tiers.map((rule) => (
          <Rule key={JSON.stringify(rule)} name={tellTerms(rule)} when={tellNames(rule)} />
        ))}
      </Part>
      <Part title="Classes of tool calls">
        {policy.classes.map((each) => (
          <Rule key={JSON.stringify(each)} name={each.action} when={each.conditions.join("; ")} />
        ))}
      </Part>
      {text === null ? <p className="plain-note">Its text was erased.</p> : <Text text={text} />}
    </article>
  );
}

function tellTerms({ start, ceiling, retryBudget, expiresInSeconds }: Policy["tiers"][number]): string {
  const terms = [
    start && `Starts at ${start}`,
    ceiling && `At most ${ceiling}`,
    retryBudget !== null && formatCount(retryBudget, "retry"),
    expiresInSeconds && `Waits ${formatDuration(1000 * expiresInSeconds)}`,
  ];
  return terms.filter(Boolean).join(" · ");
}

function Part({ title, children }: { title: string; children: ReactNode[] }) {
  if (children.length === 0) return null;
  return (
    <div>
      <h4 className="plain-heading">{title}</h4>
      <ul aria-label={title}>{children}</ul>
    </div>
  );
}

function Rule({ name, when }: { name: string; when: string }) {
  return (
    <li>
      <p>
        <b>{name}</b> <code>{when}</code>
      </p>
    </li>
  );
}

function Text({ text }: { text: string }) {
  const lines = text.trimEnd().split(/\r?\n/);
  return (
    <details>
      <summary>Its text, {formatCount(lines.length, "line")}</summary>
      <pre>
        {[...lines.entries()].map(([number, line]) => (
          <span key={number}>{`${line}\n`}</span>
        ))}
      </pre>
    </details>
  );
}
