import type { Access } from "../access/SignedIn";
import { spelledOut } from "../inbox/exact";
import { useRevision } from "../memory/asking";
import { useArrival } from "../plain/arrival";
import { Calm, useCalm, useMoment } from "../plain/Calm";
import { useAddress } from "./address";
import { Dimensions } from "./Dimensions";
import { OpenPair } from "./OpenPair";
import { PairList } from "./PairList";
import { PairsQuery } from "./reading";
import "./trust.css";

const PAUSE_MS = 2000;

export default function TrustPage({ access }: { access: Access }) {
  return (
    <Calm pauseMs={PAUSE_MS}>
      <Trust owns={access.viewer.role === "OWNER"} />
    </Calm>
  );
}

function Trust({ owns }: { owns: boolean }) {
  const governs = useMoment().at === null && owns;
  const asked = useCalm(PairsQuery, {}, useRevision());
  const [address, setAddress] = useAddress();
  const chosen = address.agent !== undefined;
  // Not the one with a proposal: granting it would put another pair's button under the pointer.
  const { agent, action } = (chosen ? address : asked.data?.trusts[0]) ?? {};
  const panel = useArrival(chosen);
  return (
    <div className="plain-split trust" data-open={chosen}>
      <PairList asked={asked} open={{ agent, action }} governs={governs} onOpen={setAddress} />
      {agent === undefined ? (
        <div className="panel" />
      ) : (
        <section className="panel" aria-label={action ? "Open pair" : "Dimensions"} tabIndex={-1} ref={panel}>
          <header className="panel-head">
            <button type="button" className="button trust-back" onClick={() => setAddress({})}>
              All agents
            </button>
            <h2 className="clip">
              {spelledOut(agent)} · {action ? <code>{spelledOut(action)}</code> : "twelve dimensions"}
            </h2>
            {action && (
              <button type="button" className="plain-link" onClick={() => setAddress({ agent })}>
                Twelve dimensions
              </button>
            )}
          </header>
          {action ? (
            <OpenPair key={JSON.stringify([agent, action])} agent={agent} action={action} governs={governs} />
          ) : (
            <Dimensions key={agent} agent={agent} />
          )}
        </section>
      )}
    </div>
  );
}
