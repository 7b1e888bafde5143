import { Calm, useCalm, useMoment } from "../plain/Calm";
import { BackToLive, Empty, Unanswered } from "../plain/Empty";
import { useTickingRevision } from "../plain/ticking";
import { Command } from "../shell/Command";
import { formatCount } from "../usage/figures";
import { PolicyCard } from "./PolicyCard";
import { Results } from "./Results";
import { PolicyQuery } from "./reading";
import { Setpoints } from "./Setpoints";
import "./policy.css";

const PAUSE_MS = 1500;
const FIRST_STEPS = "mindscape policy init\nmindscape policy test\nmindscape policy apply";

export default function PolicyPage() {
  return (
    <Calm pauseMs={PAUSE_MS}>
      <Policies />
    </Calm>
  );
}

function Policies() {
  const asked = useCalm(PolicyQuery, {}, useTickingRevision());
  const { policies = [], setpoints = [] } = asked.data ?? {};
  const missed = setpoints.filter(({ status }) => status === "MISSED").length;
  return (
    <section className="panel" aria-label="Policy" aria-busy={asked.busy}>
      <Unanswered asked={asked} what="policy" />
      {asked.data && policies.length === 0 && <HowToStart />}
      {policies.length > 0 && (
        <>
          <header className="panel-head">
            <h2>Policy</h2>
            <p className={missed ? "plain-failed" : "plain-note"} role="status">
              {missed > 0 && `${missed} of ${formatCount(setpoints.length, "setpoint")} missed`}
            </p>
            <p className="plain-note policy-aside">
              To change it, edit .control/policy.yaml and run <code>mindscape policy apply</code>
            </p>
          </header>
          <div className="plain-scroll policy-sheet">
            <Setpoints setpoints={setpoints} named={policies.length > 1} />
            <section className="policy-standing" aria-label="Policies">
              <h3 className="plain-heading">Policies</h3>
              {policies.map((policy) => (
                <PolicyCard key={policy.name} policy={policy} />
              ))}
            </section>
            <Results />
          </div>
        </>
      )}
    </section>
  );
}

function HowToStart() {
  const { at } = useMoment();
  return (
    <Empty title={at === null ? "No policy yet" : "No policy stood at this instant"}>
      <p>A policy says what agents may do and spend, and which targets their work should meet.</p>
      {at === null ? (
        <div className="policy-start">
          <Command title="Write one, try it on the past, apply it" text={FIRST_STEPS} />
        </div>
      ) : (
        <BackToLive />
      )}
    </Empty>
  );
}
