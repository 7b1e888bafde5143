import { useEffect, useState } from "react";
import type { Filter } from "./reading";
import { STATUSES } from "./Status";

const TYPING_PAUSE_MS = 200;

export function Filters({ filter, onFilter }: { filter: Filter; onFilter: (filter: Filter) => void }) {
  const [typed, setTyped] = useState(filter.text ?? "");
  const text = typed.trim() || undefined;
  useEffect(() => {
    if (text === filter.text) return;
    const pause = setTimeout(() => onFilter({ ...filter, text }), TYPING_PAUSE_MS);
    return () => clearTimeout(pause);
  }, [text, filter, onFilter]);

  return (
    <>
      <input
        type="search"
        aria-label="Search traces"
        placeholder="Search"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <select
        aria-label="Status"
        value={filter.status ?? ""}
        onChange={(event) =>
          onFilter({ ...filter, status: (event.target.value || undefined) as Filter["status"] })
        }
      >
        <option value="">Any status</option>
        {Object.entries(STATUSES).map(([status, { label }]) => (
          <option key={status} value={status}>
            {label}
          </option>
        ))}
      </select>
      {filter.agent && (
        <p className="agent-filter">
          <span className="clip">
            Only <strong>{filter.agent}</strong>
          </span>
          <button type="button" onClick={() => onFilter({ ...filter, agent: undefined })}>
            Show all
          </button>
        </p>
      )}
    </>
  );
}
