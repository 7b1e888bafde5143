import type { ReactNode } from "react";

/** A headed part of a panel. */
export function Part({ title, figure, children }: { title: string; figure?: string; children: ReactNode }) {
  return (
    <section className="memory-part" aria-label={title}>
      <h3 className="plain-heading">
        {title} {figure && <b>{figure}</b>}
      </h3>
      {children}
    </section>
  );
}

export function Gauge(props: { name: string; note?: string; share: number; figure: string }) {
  return (
    <div className="memory-gauge" title={props.note}>
      <span>{props.name}</span>
      <progress aria-label={props.name} value={props.share} />
      <span>{props.figure}</span>
    </div>
  );
}
