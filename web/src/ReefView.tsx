import { lazy, Suspense, useRef } from "react";
import { Cards } from "./cards/Cards";
import { Reef } from "./reef/Reef";
import { Navigator } from "./time/Navigator";
import type { Present } from "./time/present";
import { FloatingWaterfall } from "./waterfall/FloatingWaterfall";

const Welcome = lazy(() => import("./shell/Welcome"));

export function ReefView({ present, workspace }: { present: Present; workspace: string }) {
  const water = useRef<HTMLDivElement>(null);
  return (
    <div className="reef-view">
      <div className="reef-stage">
        <div className="reef-water" ref={water}>
          <Reef skew={present.skew} />
        </div>
        <Suspense>{present.empty && <Welcome workspace={workspace} />}</Suspense>
        <FloatingWaterfall />
      </div>
      <Cards />
      <Navigator present={present} wheel={water} />
    </div>
  );
}
