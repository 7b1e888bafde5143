import type { TadaDocumentNode } from "gql.tada";
import { createContext, useContext, useEffect, useRef, useState } from "react";
import { type Answer, useAnswer } from "../api/answers";
import { graphql } from "../api/graphql";
import { place } from "../shell/navigation";
import { useStore } from "../shell/store";
import { toIso } from "../time/instant";

const PAUSE_MS = 1500;

const Changes = graphql(`subscription CardChanges { mind { at } }`);

export const RevisionContext = createContext("");

/** Differs after the mind may have changed, but only once in a pause, and not in a hidden tab. */
export function useRevision(): string {
  const latest = useRef("");
  latest.current = useAnswer(Changes, {}).data?.mind.at ?? "";
  const [revision, setRevision] = useState("");
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setRevision(latest.current), PAUSE_MS);
    return () => clearInterval(timer);
  }, []);
  return revision;
}

/**
 * Follows what costs too much for a subscription: a query at the instant viewed, asked again as the present
 * changes, until its answer is `settled`.
 */
export function useSurvey<Data, Variables>(
  query: TadaDocumentNode<{ mind: Data }, Variables>,
  variables: NoInfer<Variables>,
  settled?: (data: NoInfer<Data>) => boolean,
): Answer<Data> {
  const { at } = useStore(place);
  const revision = useContext(RevisionContext);
  const [asked, setAsked] = useState(revision);
  const answer = useAnswer(query, { ...variables, at: at === null ? null : toIso(at) }, asked);
  const data = answer.data?.mind;
  const follows = at === null && !answer.busy && !(data !== undefined && settled?.(data));
  useEffect(() => {
    if (follows) setAsked(revision);
  }, [follows, revision]);
  return { ...answer, data };
}
