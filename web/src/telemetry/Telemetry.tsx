import { place } from "../shell/navigation";
import { useStore } from "../shell/store";
import { Totals } from "../usage/Totals";

export function Telemetry({ skew }: { skew: number }) {
  return <Totals at={useStore(place).at} skew={skew} />;
}
