import { useAnswer } from "../api/answers";
import { graphql } from "../api/graphql";
import { go, place } from "../shell/navigation";
import { useStore } from "../shell/store";

// Of the present, so that moving through time never changes the scope in view.
const ScopesQuery = graphql("query MemoryScopes { mind { scopes(first: 200) { name episodes } } }");

export interface Scopes {
  /** Undefined until it is known. */
  scope: string | undefined;
  names: string[];
}

/** The scope in the address, or else that of the selected entity, or else `default` if it is in use, or the largest. */
export function useScopes(revision: string): Scopes {
  const { filters, selection } = useStore(place);
  const scopes = useAnswer(ScopesQuery, {}, revision).data?.mind.scopes;
  const largest = scopes?.toSorted((a, b) => b.episodes - a.episodes || a.name.localeCompare(b.name))[0];
  const usual = scopes?.find(({ name }) => name === "default") ?? largest;
  const named = filters["memory.scope"] || selection.find((each) => each.kind === "entity")?.scope;
  return {
    scope: scopes && (named ?? usual?.name ?? "default"),
    names: scopes?.map(({ name }) => name) ?? [],
  };
}

/** Null gives up the choice. */
export function chooseScope(scope: string | null): void {
  const { filters, selection } = place.get();
  const { "memory.scope": _, "memory.message": __, ...others } = filters;
  go({
    filters: scope === null ? others : { ...others, "memory.scope": scope },
    selection: selection.filter(({ kind }) => kind !== "entity"),
  });
}

export function ScopeChoice({ scope, names }: { scope: string; names: string[] }) {
  return (
    <select
      aria-label="Scope"
      title="Scope: whose memory"
      value={scope}
      onChange={(event) => chooseScope(event.target.value)}
    >
      {[...new Set([...names, scope])].sort().map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}
