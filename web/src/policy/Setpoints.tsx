import { Facts } from "../plain/Facts";
import { formatCount } from "../usage/figures";
import { DriftPlot } from "./DriftPlot";
import type { Setpoint } from "./reading";
import { formatValue, STATUSES, tellChange, tellDrift, tellTarget, tellWindow } from "./words";

const rank = ({ status }: Setpoint) => Object.keys(STATUSES).indexOf(status);

export function Setpoints({ setpoints, named }: { setpoints: Setpoint[]; named: boolean }) {
  return (
    <section className="policy-setpoints" aria-label="Setpoints">
      <h3 className="plain-heading">Setpoints</h3>
      {setpoints.length === 0 && (
        <p className="plain-note">
          None yet. Add a line such as <code>setpoints: [pass_at_1 ≥ 0.70]</code> to a policy.
        </p>
      )}
      {setpoints
        .toSorted((one, other) => rank(one) - rank(other))
        .map((setpoint) => (
          <Card key={`${setpoint.policy} ${setpoint.id}`} setpoint={setpoint} named={named} />
        ))}
    </section>
  );
}

function Card({ setpoint, named }: { setpoint: Setpoint; named: boolean }) {
  const { id, status, value, evidence, minEvidence } = setpoint;
  const window = tellWindow(setpoint.windowSeconds);
  const needed = evidence < minEvidence && minEvidence > 1 ? `, of ${formatCount(minEvidence)} needed` : "";
  return (
    <article className="policy-card policy-setpoint" aria-label={id} data-tone={status}>
      <header>
        <h4>{id}</h4>
        {named && <span className="plain-note clip">{setpoint.policy}</span>}
        <span className="policy-badge">{STATUSES[status]}</span>
      </header>
      <p className="plain-note">{[setpoint.description, setpoint.scope].filter(Boolean).join(" · ")}</p>
      <p className="policy-value">
        {value === null ? <b>No evidence yet</b> : <strong>{formatValue(value, setpoint)}</strong>}
        <span className="plain-note">
          wanted {tellTarget(setpoint)} · {formatCount(evidence, setpoint.evidenceNoun)} in {window}
          {needed}
        </span>
      </p>
      <Facts
        className="policy-facts"
        facts={{ "From the target": tellDrift(setpoint), "Since the window before": tellChange(setpoint) }}
      />
      {setpoint.series.some((point) => point.value !== null) && <DriftPlot setpoint={setpoint} />}
    </article>
  );
}
