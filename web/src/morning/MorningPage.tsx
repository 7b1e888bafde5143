import type { Access } from "../access/SignedIn";
import { Calm } from "../plain/Calm";
import { Briefing } from "./Briefing";
import { Nights } from "./Nights";
import { Nudges } from "./Nudges";
import "./morning.css";

const PAUSE_MS = 1500;

export default function MorningPage({ access }: { access: Access }) {
  return (
    <Calm pauseMs={PAUSE_MS}>
      <section className="panel" aria-label="Morning">
        <div className="plain-scroll morning-sheet">
          <div className="morning-column">
            <Briefing role={access.viewer.role} />
          </div>
          <div className="morning-column morning-nudges">
            <Nudges owns={access.viewer.role === "OWNER"} />
          </div>
          <div className="morning-column">
            <Nights role={access.viewer.role} />
          </div>
        </div>
      </section>
    </Calm>
  );
}
