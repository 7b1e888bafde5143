import type { TadaDocumentNode } from "gql.tada";
import { createContext, useContext, useState } from "react";
import { requestFor, useConnection } from "../api/answers";
import { type Asked, useCalm, useMoment } from "../plain/Calm";
import { Store, useStore } from "../shell/store";

export interface Visit {
  scope: string;
  /** Whether to offer corrections: only to an owner, and only in the present, where they take effect. */
  curates: boolean;
}

export const VisitContext = createContext<Visit>({ scope: "", curates: false });
export const useVisit = (): Visit => useContext(VisitContext);

const corrections = new Store(0);

/** Differs when the log has moved, and at once after a correction of our own. */
export function useRevision(): string {
  return `${useMoment().position} ${useStore(corrections)}`;
}

/** Asks of the scope and the instant in view. */
export function useMemory<Data, Variables extends { at?: string | null; scope: string }>(
  query: TadaDocumentNode<{ mind: Data }, Variables>,
  variables: NoInfer<Omit<Variables, "at" | "scope">>,
): Asked<Data> {
  const whole = { ...variables, scope: useVisit().scope } as Omit<Variables, "at">;
  return useCalm(query, whole, useRevision());
}

interface Answered {
  receipt: { errors: { message: string }[] };
}

export interface Commander {
  /** Gives the receipt, or null if the command was refused. */
  run<Data extends Answered, Input>(
    mutation: TadaDocumentNode<Data, { input: Input }>,
    input: NoInfer<Input>,
  ): Promise<Data["receipt"] | null>;
  busy: boolean;
  refusal: string;
}

export function useCommander(): Commander {
  const connection = useConnection();
  const [state, setState] = useState({ busy: false, refusal: "" });
  return {
    ...state,
    async run(mutation, input) {
      setState({ busy: true, refusal: "" });
      const { data, problems } = await connection.query(requestFor(mutation, { input }));
      const receipt = (data as Answered | null | undefined)?.receipt;
      const refusal = [...problems, ...(receipt?.errors ?? [])].map(({ message }) => message).join(" ");
      setState({ busy: false, refusal });
      if (refusal || !receipt) return null;
      corrections.set(corrections.get() + 1);
      return receipt;
    },
  };
}
