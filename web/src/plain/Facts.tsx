import type { ReactNode } from "react";

/** Named figures. Those that there is nothing to say of are left out. */
export function Facts({ className, facts }: { className: string; facts: Record<string, ReactNode> }) {
  return (
    <dl className={`plain-facts ${className}`}>
      {Object.entries(facts).map(
        ([name, fact]) =>
          fact && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{fact}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
