import type { Access } from "../access/SignedIn";
import { Calm, useMoment } from "../plain/Calm";
import { BackToLive, Empty } from "../plain/Empty";
import { Channels } from "./Channels";
import { Mails } from "./Mails";
import { Recordings } from "./Recordings";
import "./senses.css";

const PAUSE_MS = 1500;

export default function SensesPage({ access: { viewer } }: { access: Access }) {
  return (
    <section className="panel senses" aria-label="Senses">
      {viewer.role === "OWNER" ? (
        <Calm pauseMs={PAUSE_MS}>
          <Senses workspace={viewer.workspace} />
        </Calm>
      ) : (
        <Empty title="The senses are for owners">
          <p>This page holds mail, recordings and the setup of channels. Sign in with an owner's token.</p>
        </Empty>
      )}
    </section>
  );
}

function Senses({ workspace }: { workspace: string }) {
  const visit = { workspace, live: useMoment().at === null };
  return (
    <>
      {!visit.live && (
        <p className="panel-head senses-past">
          This page shows how things stand now, and not at the instant in view. <BackToLive />
        </p>
      )}
      <div className="plain-scroll senses-sheet">
        {/* Strangers' words must not reach a model that has tools, as they would with the screen. */}
        <div data-unsent>
          <Mails {...visit} />
          <Recordings {...visit} />
        </div>
        <div>
          <Channels {...visit} />
        </div>
      </div>
    </>
  );
}
