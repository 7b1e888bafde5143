import { lazy, Suspense } from "react";
import type { Access } from "./access/SignedIn";
import { Help } from "./help/Help";
import { ReefView } from "./ReefView";
import { Header } from "./shell/Header";
import { place } from "./shell/navigation";
import { Problems } from "./shell/Problems";
import { useStore } from "./shell/store";
import { Telemetry } from "./telemetry/Telemetry";
import { usePresent } from "./time/present";
import { TimeBar } from "./time/TimeBar";
import "./shell/page.css";

const PLAIN_PAGES = {
  traces: lazy(() => import("./traces/TracesPage")),
  runs: lazy(() => import("./runs/RunsPage")),
  cost: lazy(() => import("./cost/CostPage")),
  audit: lazy(() => import("./audit/AuditPage")),
};

export function Page({ access }: { access: Access }) {
  const { at, view } = useStore(place);
  const present = usePresent();
  const Plain = view === "reef" ? null : PLAIN_PAGES[view];
  return (
    <div className={at === null ? "page ms" : "page ms past"}>
      <Header access={access} view={view}>
        <Help />
      </Header>
      <Problems />
      <main>
        <Suspense>
          {Plain ? <Plain /> : <ReefView present={present} workspace={access.viewer.workspace} />}
        </Suspense>
      </main>
      <footer>
        <TimeBar present={present} />
        <Telemetry skew={present.skew} />
      </footer>
    </div>
  );
}
