import type { TadaDocumentNode } from "gql.tada";
import { createContext, useContext, useEffect, useRef, useState } from "react";
import { requestFor, useConnection } from "../api/answers";
import { isPassing, type Request } from "../api/feed";

interface Answered {
  receipt: { errors: { message: string }[] };
}

/** Says what has been done, where it stays in sight when the next entry opens. */
export const AnnounceContext = createContext<(news: string) => void>(() => {});

export interface Sender {
  /** Whether it was carried out. `verbatim` stands for the input, as JSON that is sent without being parsed. */
  send<Input>(
    mutation: TadaDocumentNode<Answered, { input: Input }>,
    input: NoInfer<Input>,
    news: string,
    verbatim?: string,
  ): Promise<boolean>;
  busy: boolean;
  refusal: string;
  refuse(why: string): void;
}

/** One command at a time. */
export function useSender(): Sender {
  const [connection, announce] = [useConnection(), useContext(AnnounceContext)];
  const [state, setState] = useState({ busy: false, refusal: "" });
  const underWay = useRef(false);
  const present = useRef(false);
  useEffect(() => {
    present.current = true;
    return () => {
      present.current = false;
    };
  }, []);
  return {
    ...state,
    refuse: (refusal) => setState({ busy: false, refusal }),
    async send(mutation, input, news, verbatim) {
      if (underWay.current) return false;
      underWay.current = true;
      setState({ busy: true, refusal: "" });
      const request: Request = requestFor(mutation, { input });
      if (verbatim) request.verbatim = `{"input":${verbatim}}`;
      const { data, problems } = await connection.query(request);
      const receipt = (data as Answered | null | undefined)?.receipt;
      const messages = [...problems, ...(receipt?.errors ?? [])].map(({ message }) => message);
      if (problems.some(isPassing)) messages.push("Your answer may not have been recorded.");
      const refusal = [...new Set(messages)].join(" ");
      underWay.current = false;
      setState({ busy: false, refusal });
      if (!refusal) announce(`${news}.`);
      // The owner has moved on, and must not be left thinking that it was done.
      else if (!present.current)
        announce(`Not done: ${news.charAt(0).toLowerCase()}${news.slice(1)}. ${refusal}`);
      return !refusal;
    },
  };
}
