import { type ComponentType, type CSSProperties, lazy, Suspense, useRef } from "react";
import type { Access } from "./access/SignedIn";
import { Help } from "./help/Help";
import { goDeeper } from "./memory/layer";
import { ReefView } from "./ReefView";
import { Header } from "./shell/Header";
import { useKey } from "./shell/keys";
import { place } from "./shell/navigation";
import { Problems } from "./shell/Problems";
import type { View } from "./shell/place";
import { useSize } from "./shell/size";
import { useStore } from "./shell/store";
import { Narration, Talk, TalkButton } from "./talk/Talk";
import { Telemetry } from "./telemetry/Telemetry";
import { usePresent } from "./time/present";
import { TimeBar } from "./time/TimeBar";
import "./shell/page.css";

const PLAIN_PAGES: Record<Exclude<View, "reef">, ComponentType<{ access: Access }>> = {
  morning: lazy(() => import("./morning/MorningPage")),
  inbox: lazy(() => import("./inbox/InboxPage")),
  senses: lazy(() => import("./senses/SensesPage")),
  memory: lazy(() => import("./memory/MemoryPage")),
  patterns: lazy(() => import("./patterns/PatternsPage")),
  meditation: lazy(() => import("./meditation/MeditationPage")),
  traces: lazy(() => import("./traces/TracesPage")),
  runs: lazy(() => import("./runs/RunsPage")),
  cost: lazy(() => import("./cost/CostPage")),
  trust: lazy(() => import("./trust/TrustPage")),
  policy: lazy(() => import("./policy/PolicyPage")),
  board: lazy(() => import("./board/BoardPage")),
  audit: lazy(() => import("./audit/AuditPage")),
};

export function Page({ access }: { access: Access }) {
  const { at, view, talk } = useStore(place);
  const present = usePresent();
  useKey("m", goDeeper);
  const footer = useRef<HTMLElement>(null);
  const room = { "--footer": `${useSize(footer).height}px` } as CSSProperties;
  const Plain = view === "reef" ? null : PLAIN_PAGES[view];
  return (
    <div className={at === null ? "page ms" : "page ms past"} style={room}>
      <Header access={access} view={view}>
        <TalkButton />
        <Help />
      </Header>
      <Problems />
      <main>
        <Suspense>
          {Plain ? <Plain access={access} /> : <ReefView present={present} viewer={access.viewer} />}
        </Suspense>
        {talk && <Talk talk={talk} viewer={access.viewer} />}
      </main>
      <footer ref={footer}>
        <Narration />
        <TimeBar present={present} />
        <Telemetry skew={present.skew} />
      </footer>
    </div>
  );
}
