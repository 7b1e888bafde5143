import { createContext, type ReactNode, useContext } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { CreatureIcon } from "../creatures/CreatureIcon";
import { select } from "../shell/selection";
import { useSurvey } from "./survey";

const RollQuery = graphql(
  `query CardRoll($at: DateTime) { mind(at: $at) { organisms { id label creature } } }`,
);

const RollContext = createContext<ResultOf<typeof RollQuery>["mind"]["organisms"]>([]);

/** Spans, portals and currents know an organism only by its id. This finds how each is shown, once for all cards. */
export function Roll({ children }: { children: ReactNode }) {
  return <RollContext value={useSurvey(RollQuery, {}).data?.organisms ?? []}>{children}</RollContext>;
}

export function useOrganism(id: string) {
  return useContext(RollContext).find((organism) => organism.id === id) ?? { id, label: id, creature: null };
}

export function Who({ id }: { id: string }) {
  const { label, creature } = useOrganism(id);
  return (
    <button type="button" className="cards-who" onClick={(event) => select({ kind: "organism", id }, event)}>
      <CreatureIcon id={id} creature={creature} size={24} />
      <span className="clip">{label}</span>
    </button>
  );
}
