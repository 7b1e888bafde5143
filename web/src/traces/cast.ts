import { useMemo } from "react";
import { useAnswer } from "../api/answers";
import { graphql } from "../api/graphql";

const CastQuery = graphql(`query TraceCast { mind { organisms { id name label creature } } }`);

export interface Member {
  id: string;
  label: string;
  creature: string | null;
}

/** The organisms, by the names that spans know them by. */
export type Cast = ReadonlyMap<string, Member>;

/** Asked for again when `revision` changes: labels seldom do, so they are not worth a subscription. */
export function useCast(revision: string): Cast {
  const { data } = useAnswer(CastQuery, {}, revision);
  return useMemo(() => new Map(data?.mind.organisms.map((organism) => [organism.name, organism])), [data]);
}

export function memberOf(cast: Cast, name: string): Member {
  return cast.get(name) ?? { id: name, label: name, creature: null };
}
