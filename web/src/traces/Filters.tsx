import { Search } from "../plain/Search";
import { go, place } from "../shell/navigation";
import type { Selected } from "../shell/selected";
import { deselect } from "../shell/selection";
import { formatMoment } from "../time/instant";
import { type Cast, memberOf } from "./cast";
import type { Filter } from "./reading";
import { STATUSES } from "./Status";

/** Its traces are listed only when they are asked for. */
const OWN_SERVICE = "mindscape";
const OWN = "mindscape.*";

interface Props {
  filter: Filter;
  onFilter: (filter: Filter) => void;
  cast: Cast;
  /** These two come from the selection, so that they carry over from the reef. */
  organism: string | undefined;
  period: Extract<Selected, { kind: "period" }> | undefined;
}

export function Filters({ filter, onFilter, cast, organism, period }: Props) {
  const members = [...new Set([...cast.keys(), ...(organism ? [organism] : [])])]
    .map((name) => memberOf(cast, name))
    .sort((a, b) => a.label.localeCompare(b.label));
  return (
    <>
      <Search
        label="Search traces"
        hint="Search"
        value={filter.text ?? ""}
        onChoose={(text) => onFilter({ ...filter, text: text || undefined })}
      />
      <select
        aria-label="Organism"
        value={organism ?? (filter.service === OWN_SERVICE ? OWN : "")}
        onChange={({ target: { value } }) => {
          narrowTo(value === OWN ? "" : value);
          onFilter({ ...filter, service: value === OWN ? OWN_SERVICE : undefined });
        }}
      >
        <option value="">Any organism</option>
        <option value={OWN}>Mindscape's own</option>
        {members.map(({ id, label }) => (
          <option key={id} value={id}>
            {label}
          </option>
        ))}
      </select>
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
      {period && (
        <p className="traces-period">
          <span>
            Begun from <strong>{formatMoment(period.from)}</strong> to{" "}
            <strong>{formatMoment(period.to)}</strong>
          </span>
          <button type="button" onClick={() => deselect(period)}>
            Any time
          </button>
        </p>
      )}
    </>
  );
}

function narrowTo(id: string): void {
  const others = place.get().selection.filter((each) => each.kind === "period");
  go({ trace: null, selection: id ? [...others, { kind: "organism", id }] : others });
}
