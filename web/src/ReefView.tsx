import { lazy, Suspense, useRef } from "react";
import type { Access } from "./access/SignedIn";
import { Cards } from "./cards/Cards";
import { Slept } from "./diary/Slept";
import { Reef } from "./reef/Reef";
import { Navigator } from "./time/Navigator";
import type { Present } from "./time/present";
import { FloatingWaterfall } from "./waterfall/FloatingWaterfall";

const Welcome = lazy(() => import("./shell/Welcome"));

export function ReefView({ present, viewer }: Pick<Access, "viewer"> & { present: Present }) {
  const water = useRef<HTMLDivElement>(null);
  return (
    <div className="reef-view">
      <div className="reef-home">
        <Slept viewer={viewer} />
        <div className="reef-stage">
          <div className="reef-water" ref={water}>
            <Reef skew={present.skew} />
          </div>
          <Suspense>{present.empty && <Welcome workspace={viewer.workspace} />}</Suspense>
          <FloatingWaterfall />
        </div>
      </div>
      <Cards />
      <Navigator present={present} wheel={water} />
    </div>
  );
}
