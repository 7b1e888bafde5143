import { useEffect, useState } from "react";
import { ask, useConnection } from "../api/answers";
import { graphql } from "../api/graphql";
import type { Selected } from "../shell/selected";
import { fromIso } from "./instant";
import type { Located, Row } from "./rows";

const LocateQuery = graphql(`
  query Locate($traceId: ID!, $spanId: ID!) {
    mind { trace(id: $traceId) { span(id: $spanId) { startedAt } } }
  }
`);

/** When the last selected span began, if it is not itself among the rows. */
export function useLocated(selection: readonly Selected[], rows: readonly Row[]): Located | null {
  const connection = useConnection();
  const [located, setLocated] = useState<Located | null>(null);
  const span = selection.findLast((each) => each.kind === "span");
  const wanted = span && !rows.some(({ id }) => id === `${span.traceId}/${span.spanId}`) ? span : undefined;
  const [traceId, spanId] = [wanted?.traceId, wanted?.spanId];

  useEffect(() => {
    if (!traceId || !spanId) return;
    let current = true;
    void ask(connection, LocateQuery, { traceId, spanId }).then((data) => {
      const found = data?.mind.trace?.span;
      if (current && found) setLocated({ traceId, spanId, from: fromIso(found.startedAt) });
    });
    return () => {
      current = false;
    };
  }, [connection, traceId, spanId]);

  return located?.traceId === traceId && located?.spanId === spanId ? located : null;
}
