import { useSyncExternalStore } from "react";
import { Calm } from "../plain/Calm";
import { place } from "../shell/navigation";
import { Comparison } from "./Comparison";
import { useListing } from "./listing";
import { OpenRun } from "./OpenRun";
import { RunList } from "./RunList";
import "./runs.css";

const PAUSE_MS = 4000;

export default function RunsPage() {
  return (
    <Calm pauseMs={PAUSE_MS}>
      <Runs />
    </Calm>
  );
}

function Runs() {
  const run = useSyncExternalStore(place.subscribe, () => place.get().run);
  const against = useSyncExternalStore(place.subscribe, () => place.get().against);
  const listing = useListing();
  const open = run ?? listing.opening;
  return (
    <div className="plain-split runs" data-open={run !== null} data-alone={open === null}>
      <RunList listing={listing} open={open} against={against} />
      {open && against ? (
        <Comparison key={`${open} ${against}`} left={open} right={against} />
      ) : open ? (
        <OpenRun key={open} id={open} chosen={run !== null} />
      ) : (
        <div className="panel" />
      )}
    </div>
  );
}
