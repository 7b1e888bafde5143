import { useMemo } from "react";
import { forReading, piecesOf } from "./exact";
import "./exact.css";

/** An agent's text, in which no character can hide or move another. */
export function Exact({ text }: { text: string }) {
  const shown = useMemo(
    () =>
      piecesOf(text).map(({ text, unseen }, index) =>
        unseen ? (
          // biome-ignore lint/suspicious/noArrayIndexKey: a piece has no identity but its place
          <mark key={index} className="exact-unseen" title="An invisible or direction-changing character">
            {text}
          </mark>
        ) : (
          text
        ),
      ),
    [text],
  );
  return <bdi dir="ltr">{shown}</bdi>;
}

export function Arguments({ json, label }: { json: string; label: string }) {
  const text = useMemo(() => forReading(json), [json]);
  return (
    <figure aria-label={label}>
      <pre className="exact-arguments">{json === "null" ? "None" : <Exact text={text} />}</pre>
    </figure>
  );
}
