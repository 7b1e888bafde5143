import type { ReactNode } from "react";
import { useInView } from "../plain/arrival";
import type { Cursor } from "./cursor";
import { Exact } from "./ExactText";
import type { Story } from "./readings";
import { Names } from "./Sheet";
import { standingOf } from "./words";

interface RowProps {
  id: string;
  cursor: Cursor;
  about: { agent: string; action: string };
  badge: ReactNode;
  detail: string;
  when: string;
  /** Stands before it. */
  children?: ReactNode;
}

export function Row({ id, cursor, about, badge, detail, when, children }: RowProps) {
  const current = cursor.open === id;
  return (
    <li ref={useInView(current)}>
      {children}
      <button
        type="button"
        className="plain-row inbox-row"
        aria-current={current}
        onClick={() => cursor.onOpen(id)}
      >
        <strong className="clip">
          <Names agent={about.agent} action={about.action} />
        </strong>
        {badge}
        <code className="clip">
          <Exact text={detail} />
        </code>
        <small>{when}</small>
      </button>
    </li>
  );
}

export function Badge({ story }: { story: Story }) {
  const { word, tone } = standingOf(story);
  return (
    <span className="inbox-badge" data-tone={tone}>
      {word}
    </span>
  );
}
