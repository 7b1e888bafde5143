import { graphql, type ResultOf } from "../api/graphql";

const ReefFields = graphql(`
  fragment ReefFields on Mind {
    organisms { id name kind zone state metric reasoning lastActiveAt }
  }
`);

export const reef = {
  live: graphql(`subscription Reef { mind { ...ReefFields } }`, [ReefFields]),
  past: graphql(`query ReefAt($at: DateTime!) { mind(at: $at) { ...ReefFields } }`, [ReefFields]),
};

export type Organism = ResultOf<typeof ReefFields>["organisms"][number];

/** A number in [0, 1) that is always the same for one text, so that an organism keeps its own manner. */
export function temperament(text: string): number {
  let hash = 2166136261;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 16777619);
  hash = Math.imul(hash ^ (hash >>> 15), 2246822507);
  return ((hash ^ (hash >>> 13)) >>> 0) / 2 ** 32;
}
