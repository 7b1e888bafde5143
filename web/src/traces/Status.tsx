import type { Trace } from "./reading";
import "./status.css";

type Kind = Trace["status"];

/** Each status has a shape of its own, so that colour is never the only cue. */
export const STATUSES: Record<Kind, { label: string; path: string }> = {
  RUNNING: { label: "Running", path: "M6.5 5.3v5.4L11 8z" },
  WAITING: { label: "Waiting", path: "M6.3 5.5v5M9.7 5.5v5" },
  OK: { label: "OK", path: "m5 8.2 2.1 2.1L11 6" },
  ERROR: { label: "Error", path: "m5.7 5.7 4.6 4.6m0-4.6-4.6 4.6" },
  INCOMPLETE: { label: "Incomplete", path: "M5.2 8h5.6" },
};

export const isStatus = (text: string) => Object.hasOwn(STATUSES, text);

const UNFINISHED = { ...STATUSES.INCOMPLETE, label: "Unfinished" };

export function Status({ status }: { status: Kind | "UNFINISHED" }) {
  const { label, path } = status === "UNFINISHED" ? UNFINISHED : STATUSES[status];
  return (
    <svg className="status" data-status={status} viewBox="0 0 16 16" role="img" aria-label={label}>
      <title>{label}</title>
      <circle cx="8" cy="8" r="7.2" />
      <path d={path} />
    </svg>
  );
}
