import { type ReactNode, useId } from "react";
import type { Answer } from "../api/answers";
import { go, place } from "../shell/navigation";
import type { Selected } from "../shell/selected";
import { deselect } from "../shell/selection";
import { useStore } from "../shell/store";
import { Ask } from "../talk/Ask";
import { aboutOf } from "../talk/subject";
import { formatMoment } from "../time/instant";

const LONG_TITLE = 48;

export interface About<Kind extends Selected["kind"]> {
  selected: Extract<Selected, { kind: Kind }>;
}

interface Props {
  selected: Selected;
  icon: ReactNode;
  kind: string;
  title: string;
  answer: Answer<unknown>;
  /** Nothing, if the thing does not exist at the instant viewed. */
  children: ReactNode;
}

export function Card({ selected, icon, kind, title, answer, children }: Props) {
  const heading = useId();
  const loading = answer.data === undefined && answer.problems.length === 0;
  return (
    <article className="cards-card" aria-labelledby={heading} aria-busy={loading}>
      <header>
        {icon}
        <div>
          <Ask about={[aboutOf(selected)]} noun={selected.kind} />
          <p className="cards-kind">{kind}</p>
          <h2 id={heading} title={title} data-long={title.length > LONG_TITLE}>
            {title}
          </h2>
        </div>
        <button
          type="button"
          className="cards-close"
          aria-label={`Close ${title}`}
          onClick={() => deselect(selected)}
        >
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path d="m4 4 8 8m0-8-8 8" />
          </svg>
        </button>
      </header>
      {answer.data === undefined ? (
        <p className="cards-quiet">{loading ? "Loading…" : "It could not be loaded."}</p>
      ) : (
        children || <Absent noun={selected.kind} />
      )}
    </article>
  );
}

function Absent({ noun }: { noun: string }) {
  const { at } = useStore(place);
  if (at === null) return <p className="cards-quiet">No such {noun} has been recorded in this workspace.</p>;
  return (
    <>
      <p className="cards-quiet">
        This {noun} did not exist at {formatMoment(at)}, the instant viewed.
      </p>
      <div className="cards-actions">
        <button type="button" className="button" onClick={() => go({ at: null })}>
          Look for it in the present
        </button>
      </div>
    </>
  );
}
