import { useLead } from "../cost/leads";
import { formatCount, formatDollars } from "../usage/figures";
import type { Budget } from "./reading";
import { EFFECTS, tellNames } from "./words";

const MOST_RUNS = 3;

export function BudgetRow({ budget }: { budget: Budget }) {
  const limit = Number(budget.limitUsd);
  const lead = useLead();
  return (
    <li>
      <span className="policy-badge" data-tone={budget.effect}>
        {EFFECTS[budget.effect]}
      </span>
      <div>
        <p>
          <b>{budget.id}</b> {formatDollars(limit)} a {budget.per.toLowerCase()}
        </p>
        <p className="plain-note">{[tellNames(budget), budget.description].filter(Boolean).join(" · ")}</p>
        {budget.spending.length === 0 && <p className="plain-note">No run has spent anything on this day.</p>}
        {budget.spending.slice(0, MOST_RUNS).map(({ runId, spentUsd, exhausted, unpricedCalls }) => (
          <div key={runId} className="policy-spending" data-tone={exhausted ? "MISSED" : undefined}>
            <progress aria-label={`Spent of ${budget.id}`} max={limit || 1} value={limit ? spentUsd : 1} />
            <p>
              {formatDollars(spentUsd)} spent,{" "}
              {exhausted ? "nothing" : formatDollars(limit - Number(spentUsd))} left
              {unpricedCalls > 0 && `, and ${formatCount(unpricedCalls, "unpriced call")}`}
            </p>
            {runId && (
              <button type="button" className="plain-link clip" onClick={() => lead(runId)}>
                {runId}
              </button>
            )}
          </div>
        ))}
      </div>
    </li>
  );
}
