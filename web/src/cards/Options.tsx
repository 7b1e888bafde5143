import { graphql, type ResultOf } from "../api/graphql";

export const DecisionFields = graphql(
  `fragment CardDecision on Decision { considered chosen rejected { option why } }`,
);

/** What was chosen, what was rejected and why, and what else was considered. */
export function Options({ decision }: { decision: ResultOf<typeof DecisionFields> }) {
  const verdicts = new Map<string, { verdict: string; why?: string | null }>();
  if (decision.chosen !== null) verdicts.set(decision.chosen, { verdict: "Chose" });
  for (const { option, why } of decision.rejected) {
    if (!verdicts.has(option)) verdicts.set(option, { verdict: "Rejected", why });
  }
  for (const option of decision.considered)
    if (!verdicts.has(option)) verdicts.set(option, { verdict: "Considered" });
  return (
    <ul className="cards-options" aria-label="Options">
      {[...verdicts].map(([option, { verdict, why }]) => (
        <li key={option}>
          <small data-tone={verdict === "Chose" ? "running" : "quiet"}>{verdict}</small>{" "}
          <span>
            {option} {why && <small>{why}</small>}
          </span>
        </li>
      ))}
    </ul>
  );
}
