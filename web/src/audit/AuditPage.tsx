import { Calm } from "../plain/Calm";
import { Kept, useKept } from "../plain/kept";
import { EventList } from "./EventList";
import { OpenEvent } from "./OpenEvent";
import "./audit.css";

const PAUSE_MS = 4000;

const openEventChoice = new Kept<number | null>(null);
const useOpenEvent = () => useKept(openEventChoice);

export default function AuditPage() {
  const [open, setOpen] = useOpenEvent();
  return (
    <Calm pauseMs={PAUSE_MS}>
      <div className="plain-split audit" data-open={open !== null}>
        <EventList open={open} onOpen={setOpen} />
        {open === null ? <div /> : <OpenEvent position={open} onOpen={setOpen} />}
      </div>
    </Calm>
  );
}
