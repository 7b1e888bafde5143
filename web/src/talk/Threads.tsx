import { useState } from "react";
import { useAnswer } from "../api/answers";
import { graphql } from "../api/graphql";
import { formatMoment, fromIso } from "../time/instant";
import { Named } from "./Named";
import { useSpoken } from "./spoken";

const PAGE = 10;
const MOST = 160;

const Latest = graphql(`query TalkThreads($first: Int!) {
  mind { threads(first: $first) { id about turns(first: 1) { text at } } }
}`);

interface Props {
  onOpen: (thread: string, ordinary: boolean) => void;
  /** Whether it shows nothing if there are none. */
  quiet?: boolean;
}

export function Threads({ onOpen, quiet }: Props) {
  const [first, setFirst] = useState(PAGE);
  const { data, busy } = useAnswer(Latest, { first }, useSpoken());
  const threads = data?.mind.threads ?? [];
  if (quiet && threads.length === 0) return null;
  return (
    <section className="talk-threads" aria-label="Earlier threads" aria-busy={busy}>
      <h3 className="plain-heading">Earlier threads</h3>
      {data && threads.length === 0 && <p className="plain-note">There are none yet.</p>}
      <ul>
        {threads.map(({ id, about: [key, ...others], turns: [last] }) => (
          <li key={id}>
            <button type="button" onClick={() => onOpen(id, key === undefined)}>
              <span className="clip">{last?.text ?? "Words that cannot be shown"}</span>
              <small className="clip">
                {last && formatMoment(fromIso(last.at))}
                {key && " · "}
                {key && <Named about={key} />}
                {others.length > 0 && ` and ${others.length} more`}
              </small>
            </button>
          </li>
        ))}
      </ul>
      {threads.length === first && first < MOST && (
        <button type="button" className="plain-link" onClick={() => setFirst(first * 2)}>
          Show more
        </button>
      )}
    </section>
  );
}
