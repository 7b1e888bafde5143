import type { ReactNode } from "react";
import { PageLink } from "../plain/PageLink";
import { Quoting } from "../plain/Quoting";
import { writePlace } from "../shell/place";
import type { Standing } from "./words";

export interface Visit {
  workspace: string;
  /** The past is read-only. */
  live: boolean;
}

export function Card(props: { title: string; busy: boolean; aside?: ReactNode; children: ReactNode }) {
  return (
    <section className="senses-card" aria-label={props.title} aria-busy={props.busy}>
      <header>
        <h2>{props.title}</h2>
        {props.aside}
      </header>
      {props.children}
    </section>
  );
}

export function Tag({ standing: [word, tone] }: { standing: Standing }) {
  return (
    <span className="senses-tag" data-tone={tone}>
      {word}
    </span>
  );
}

export function Problem({ text }: { text: string | null }) {
  return text ? (
    <p className="senses-problem">
      <Quoting text={text} />
    </p>
  ) : null;
}

export function TraceLink({ trace, children }: { trace: string; children: ReactNode }) {
  return (
    <PageLink className="plain-link" to={writePlace({ view: "traces", trace })}>
      {children}
    </PageLink>
  );
}

export function MessageLink(props: { scope: string; message: number; children: ReactNode }) {
  const filters = { "memory.scope": props.scope, "memory.message": `${props.message}` };
  return (
    <PageLink className="plain-link" to={writePlace({ view: "memory", filters })}>
      {props.children}
    </PageLink>
  );
}
