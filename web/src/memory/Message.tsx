import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { openWaterfall } from "../plain/jumps";
import { Cut } from "../readable/Cut";
import { go } from "../shell/navigation";
import { formatMoment, fromIso } from "../time/instant";
import { Faded } from "./Archive";
import { useCommander, useVisit } from "./asking";
import { attribution } from "./attribution";
import { Reclassify } from "./commands";
import { Opener, Refusal } from "./Dialog";
import { Erasure } from "./Erasure";
import { passageOf } from "./passage";

export const MessageFields = graphql(`fragment MemoryMessage on Episode {
  position key conversation speaker author at text sensitivity corrected runId traceId spanId salience archived
  note { heading }
}`);

type Episode = ResultOf<typeof MessageFields>;
type Level = NonNullable<Episode["sensitivity"]>;

const LEVELS: Level[] = ["OPEN", "PRIVATE", "SENSITIVE", "FORBIDDEN"];
const AUTHORS: Record<string, string> = { PERSON: "Someone", AGENT: "An agent", SYSTEM: "The system" };

interface Props {
  episode: Episode;
  /** The words to mark, in code points. */
  quoted?: { start: number; end: number };
  /** What to show of it at first. */
  excerpt?: string;
  children?: ReactNode;
}

/** A remembered message, with where it came from. */
export function Message({ episode, quoted, excerpt, children }: Props) {
  const { text, author, at, conversation, runId, traceId, spanId, note } = episode;
  const source = runId ? null : [conversation, note?.heading].filter(Boolean).join(" › ");
  const [unfolded, setUnfolded] = useState(false);
  const passage = passageOf(excerpt ?? text, quoted?.start ?? 0, quoted?.end ?? 260);
  const whole = passage.whole && (excerpt ?? text) === text;
  return (
    <li className="memory-message" data-archived={episode.archived} data-unsent>
      <p className="memory-byline">
        <b className="clip">{note ? "Note" : (attribution(episode) ?? AUTHORS[author])}</b>
        {source && (
          <span className="clip" title={source}>
            {source}
          </span>
        )}
        {episode.archived && <i>archived</i>}
        <time dateTime={at}>{formatMoment(fromIso(at))}</time>
      </p>
      {unfolded ? (
        <Cut text={text}>{(shown) => <p className="memory-text">{shown}</p>}</Cut>
      ) : (
        <p className="memory-text">
          {passage.before}
          {quoted ? <mark>{passage.quoted}</mark> : passage.quoted}
          {passage.after}
        </p>
      )}
      {children}
      <div className="memory-tools">
        {!whole && (
          <button type="button" className="plain-link" onClick={() => setUnfolded(!unfolded)}>
            {unfolded ? "Show less" : "Show all"}
          </button>
        )}
        {runId && (
          <button
            type="button"
            className="plain-link"
            onClick={() => go({ view: "runs", run: runId, against: null })}
          >
            Open run
          </button>
        )}
        {traceId && (
          <button
            type="button"
            className="plain-link"
            onClick={() => openWaterfall(traceId, spanId ?? undefined)}
          >
            Open trace
          </button>
        )}
        <Faded episode={episode} />
        <Guarding episode={episode} />
      </div>
    </li>
  );
}

function Guarding({ episode }: { episode: Episode }) {
  const { key, sensitivity, corrected, conversation, runId, note } = episode;
  const { scope, curates } = useVisit();
  const { run, refusal } = useCommander();
  const look = { className: "memory-level", "data-level": sensitivity };
  const word = sensitivity?.toLowerCase() ?? "not known yet";
  if (!curates)
    return (
      <span className="memory-guarding">
        Sensitivity <span {...look}>{word}</span>
      </span>
    );
  const choices = {
    "This message": { scope, keys: [key] },
    ...(conversation && { [note ? "Its whole note" : "Its whole conversation"]: { scope, conversation } }),
    ...(runId && { "Its whole run, with the content of every span": { runId } }),
  };
  return (
    <>
      <label className="memory-guarding">
        Sensitivity
        <select
          {...look}
          title={corrected ? "Sensitivity, as the owner set it" : "Sensitivity, as it was classified"}
          value={sensitivity ?? ""}
          onChange={(event) => run(Reclassify, { scope, key, sensitivity: event.target.value as Level })}
        >
          {!sensitivity && <option value="">{word}</option>}
          {LEVELS.map((level) => (
            <option key={level} value={level}>
              {level.toLowerCase()}
            </option>
          ))}
        </select>
      </label>
      <Opener label="Erase" className="memory-quiet-button">
        {(close) => <Erasure title="Erase a message" choices={choices} onClose={close} />}
      </Opener>
      <Refusal text={refusal} />
    </>
  );
}
