import { graphql, type ResultOf } from "../api/graphql";

export const SubjectQuery = graphql(`query MeditationSubject($traceId: ID!, $spanId: ID!) {
  mind { trace(id: $traceId) { span(id: $spanId) { detail } } }
}`);

/** Whom a finding or a self-modification is about. Null if its detail is erased, or beyond the token. */
export function subjectIn(answer: ResultOf<typeof SubjectQuery> | undefined) {
  const { organism, kind } = (answer?.mind.trace?.span?.detail ?? {}) as Record<string, unknown>;
  return typeof organism === "string" ? { organism, ofSoul: kind === "soul" } : null;
}
