import { useState } from "react";
import { session } from "../access/session";
import { ConnectionContext } from "../api/answers";
import { Connection } from "../api/connection";
import { usePresent } from "../time/present";
import { go } from "./navigation";
import { ENTRANCE } from "./place";
import "./sample.css";

const OWN = "default";

/** Marks the sample, and follows the user's own workspace so as to say when something arrives there. */
export function SampleNotice({ workspaces }: { workspaces: readonly { name: string }[] }) {
  const [own] = useState(() => new Connection(session.get().token ?? "", OWN, () => {}));
  return (
    <aside className="sample ms" aria-label="Sample data">
      <strong>Sample data</strong>
      <span className="sample-aside">These agents are made up.</span>
      {workspaces.some(({ name }) => name === OWN) && (
        <ConnectionContext value={own}>
          <WayHome />
        </ConnectionContext>
      )}
    </aside>
  );
}

function WayHome() {
  const arrived = usePresent().hasAgents;
  return (
    <>
      <span className="sample-news" aria-live="polite">
        {arrived && "Your own agent's data has arrived."}
      </span>
      <button
        type="button"
        className={arrived ? "button primary" : "button"}
        onClick={() => go({ workspace: null, ...ENTRANCE })}
      >
        Open my workspace
      </button>
    </>
  );
}
