import { Calm } from "../plain/Calm";
import { EventList } from "./EventList";
import { OpenEvent } from "./OpenEvent";
import { useOpenEvent } from "./opening";
import "./audit.css";

const PAUSE_MS = 4000;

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
