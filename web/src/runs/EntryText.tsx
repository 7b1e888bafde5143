import { useState } from "react";
import { useCalm } from "../plain/Calm";
import { Unanswered } from "../plain/Empty";
import { Readable } from "../readable/Readable";
import { type Entry, EntryQuery, LISTED_CHARACTERS } from "./entries";
import { isCut } from "./folding";
import { KINDS } from "./kinds";

export interface Source {
  run: string;
  revision: string;
  entry: Entry;
}

export function Words(source: Source) {
  const [whole, setWhole] = useState(false);
  const text = source.entry.text ?? source.entry.preview;
  if (whole) return <Whole {...source} limit={null} />;
  return (
    <>
      {text ? <Readable text={text} /> : <p className="plain-note">Its words were not recorded.</p>}
      {isCut(text, LISTED_CHARACTERS) && <ShowAll onClick={() => setWhole(true)} />}
    </>
  );
}

export function Whole({ run, revision, entry, limit: first }: Source & { limit: number | null }) {
  const [limit, setLimit] = useState(first);
  // What has ended stays as it is, and may be megabytes long.
  const settled = entry.span?.status !== "RUNNING";
  const asked = useCalm(EntryQuery, { run, id: entry.id, limit }, settled ? "" : revision);
  const whole = asked.data?.run?.entry;
  if (!asked.data) return <Unanswered asked={asked} what="text" />;
  const texts = [whole?.text, whole?.result];
  if (!texts.some(Boolean)) return <p className="plain-note">Nothing more was recorded.</p>;
  const { parts } = KINDS[entry.kind];
  return (
    <div className="runs-whole" aria-busy={asked.busy}>
      {whole?.text && <Part title={parts?.[0]} text={whole.text} />}
      {whole?.result && <Part title={parts?.[1]} text={whole.result} />}
      {limit !== null && texts.some((text) => isCut(text, limit)) && (
        <ShowAll onClick={() => setLimit(null)} />
      )}
    </div>
  );
}

function Part({ title, text }: { title?: string; text: string }) {
  return (
    <div>
      {title && <h4 className="plain-heading">{title}</h4>}
      <Readable text={text} />
    </div>
  );
}

function ShowAll({ onClick }: { onClick: () => void }) {
  return (
    <button type="button" className="plain-link" onClick={onClick}>
      Load the whole text
    </button>
  );
}
