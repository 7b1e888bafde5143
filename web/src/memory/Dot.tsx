import type { CSSProperties } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { go, place } from "../shell/navigation";
import { useVisit } from "./asking";
import { KINDS, type Kind, type Tier } from "./kinds";

export const NamedFields = graphql("fragment MemoryNamed on Entity { id name kind tier }");
export type Named = ResultOf<typeof NamedFields>;

export const tinted = (kind: Kind) => ({ "--kind": KINDS[kind].colour }) as CSSProperties;

/** Its kind by colour. It is hollow in L0. */
export function Dot({ kind, tier }: { kind: Kind; tier?: Tier }) {
  return <span className="memory-dot" data-tier={tier} style={tinted(kind)} />;
}

/** Opens an entity's panel, or with null closes it. What else is selected stays. */
export function openEntity(scope: string, id: string | null): void {
  const others = place.get().selection.filter(({ kind }) => kind !== "entity");
  go({ selection: id === null ? others : [...others, { kind: "entity", scope, id }] });
}

export function EntityLink({ entity }: { entity: Named }) {
  const { scope } = useVisit();
  return (
    <button
      type="button"
      className="memory-chip"
      title={entity.name}
      onClick={() => openEntity(scope, entity.id)}
    >
      <Dot {...entity} />
      <span className="clip">{entity.name}</span>
    </button>
  );
}
