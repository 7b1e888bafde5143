import { useEffect } from "react";
import { Calm } from "../plain/Calm";
import { useFilters } from "../plain/filters";
import { EventList } from "./EventList";
import { OpenEvent } from "./OpenEvent";
import { useOpenEvent } from "./opening";
import "./audit.css";

const PAUSE_MS = 4000;
const CHECKS = { event: (position: string) => /^\d{1,15}$/.test(position) };

export default function AuditPage() {
  const [open, setOpen] = useOpenEvent();
  const [{ event }, choose] = useFilters("audit", CHECKS);
  useEffect(() => {
    if (!event) return;
    setOpen(Number(event));
    choose({});
  });
  return (
    <Calm pauseMs={PAUSE_MS}>
      <div className="plain-split audit" data-open={open !== null}>
        <EventList open={open} onOpen={setOpen} />
        {open === null ? <div /> : <OpenEvent position={open} onOpen={setOpen} />}
      </div>
    </Calm>
  );
}
