import { useState } from "react";
import { Search } from "../plain/Search";
import { Option } from "./Dialog";
import { Dot, type Named } from "./Dot";
import { KINDS } from "./kinds";
import { useEntities } from "./Listing";

const OFFERED = 6;

interface Props {
  label: string;
  without: string[];
  value: Named | null;
  onChoose: (entity: Named) => void;
}

export function EntityPicker({ label, without, value, onChoose }: Props) {
  const [text, setText] = useState("");
  const asked = useEntities({ text }, OFFERED + without.length);
  const found = asked.data?.entities.nodes.filter(({ id }) => !without.includes(id)).slice(0, OFFERED) ?? [];
  // What is chosen stays in sight, whatever is searched for next.
  const offered = value && !found.some(({ id }) => id === value.id) ? [value, ...found] : found;
  return (
    <>
      <div className="memory-field">
        <span aria-hidden="true">{label}</span>
        <Search label={label} hint="Search by name" value={text} onChoose={setText} />
      </div>
      <div role="radiogroup" aria-label="Entities" aria-busy={asked.busy}>
        {offered.map((entity) => (
          <Option
            key={entity.id}
            group="entity"
            checked={entity.id === value?.id}
            onChange={() => onChoose(entity)}
          >
            <Dot {...entity} />
            <span className="clip">{entity.name}</span>
            <small>{KINDS[entity.kind].label}</small>
          </Option>
        ))}
      </div>
      {asked.data && offered.length === 0 && <p className="plain-note">No other entity has such a name.</p>}
    </>
  );
}
