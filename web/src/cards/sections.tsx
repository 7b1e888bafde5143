import type { ReactNode } from "react";
import { place } from "../shell/navigation";
import { useStore } from "../shell/store";
import { formatCount } from "../usage/figures";
import type { Tone } from "./words";

/** A headed part, left out when it has nothing to say. */
export function Section({ title, children }: { title: string; children: ReactNode }) {
  if (!children) return null;
  return (
    <div className="cards-section">
      <h3>{title}</h3>
      {typeof children === "string" ? <p className="cards-prose">{children}</p> : children}
    </div>
  );
}

/** A list that starts folded when there are several cards, so that they are seen together. */
export function Fold({ title, children }: { title: string; children: ReactNode[] }) {
  const alone = useStore(place).selection.length === 1;
  if (children.length === 0) return null;
  return (
    <details className="cards-section" open={alone}>
      <summary>{title}</summary>
      <ol className="cards-list" aria-label={title}>
        {children}
      </ol>
    </details>
  );
}

/** Those without a value are left out. */
export function Figures({ figures }: { figures: Record<string, string | null | undefined | false> }) {
  return (
    <dl className="cards-figures">
      {Object.entries(figures).map(
        ([name, figure]) =>
          figure && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{figure}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function Standing({ word, tone, children }: { word: string; tone: Tone; children?: ReactNode }) {
  return (
    <p className="cards-standing" data-tone={tone}>
      <strong>{word}</strong> <span>{children}</span>
    </p>
  );
}

export function Meter({ name, share, figure }: { name: string; share: number; figure: string }) {
  return (
    <div className="cards-meter">
      <span>{name}</span>
      <span>{figure}</span>
      <progress aria-label={name} value={share} />
    </div>
  );
}

/** One row of a ranking. */
export function Tally(props: { children: ReactNode; count: number; noun: string; errors: number }) {
  return (
    <li className="cards-tally">
      {props.children}
      {props.errors > 0 && <small data-tone="error">{formatCount(props.errors)} failed</small>}
      <small>{formatCount(props.count, props.noun)}</small>
    </li>
  );
}
