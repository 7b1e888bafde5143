import { type FocusEvent, useLayoutEffect, useRef } from "react";
import { useKey } from "../shell/keys";
import { go, place } from "../shell/navigation";
import { keyOf, type Selected } from "../shell/selected";
import { useStore } from "../shell/store";
import { Ask } from "../talk/Ask";
import { aboutOf } from "../talk/subject";
import { formatMoment } from "../time/instant";
import { ActionCard } from "./ActionCard";
import { CurrentCard } from "./CurrentCard";
import { EntityCard } from "./EntityCard";
import { OrganismCard } from "./OrganismCard";
import { PeriodCard } from "./PeriodCard";
import { PortalCard } from "./PortalCard";
import { SpanCard } from "./SpanCard";
import { RevisionContext, useRevision } from "./survey";
import { Roll } from "./Who";
import "./cards.css";
import "./sections.css";

export default function Column() {
  const { selection, at } = useStore(place);
  // The newest comes first, where it is seen. An address can name one thing twice.
  const cards = [...new Map(selection.map((selected) => [keyOf(selected), selected]))].reverse();
  const focus = useKeptFocus(cards.map(([key]) => key).join());
  const clear = () => go({ selection: [] });
  useKey("Escape", clear);
  return (
    <aside className="cards" aria-label="Selection" tabIndex={-1} {...focus}>
      <div className="cards-bar">
        <span className="cards-tense clip">
          {at === null ? "As it is now" : `As it was at ${formatMoment(at)}`}
        </span>
        <button type="button" className="cards-link" onClick={clear}>
          Clear selection
        </button>
      </div>
      {cards.length > 1 && (
        <div className="cards-all">
          <Ask about={cards.map(([, selected]) => aboutOf(selected))} noun="selection" />
        </div>
      )}
      <RevisionContext value={useRevision()}>
        <Roll>
          {cards.map(([key, selected]) => (
            <CardOf key={key} selected={selected} />
          ))}
        </Roll>
      </RevisionContext>
    </aside>
  );
}

function CardOf({ selected }: { selected: Selected }) {
  switch (selected.kind) {
    case "organism":
      return <OrganismCard selected={selected} />;
    case "current":
      return <CurrentCard selected={selected} />;
    case "span":
      return <SpanCard selected={selected} />;
    case "action":
      return <ActionCard selected={selected} />;
    case "portal":
      return <PortalCard selected={selected} />;
    case "entity":
      return <EntityCard selected={selected} />;
    case "period":
      return <PeriodCard selected={selected} />;
  }
}

/** A card's button often removes its own card. Focus then stays in the column, or returns to where it was. */
function useKeptFocus(shown: string) {
  const ref = useRef<HTMLElement>(null);
  const opener = useRef<Element | null>(document.activeElement);
  const held = useRef(false);
  held.current = ref.current?.contains(document.activeElement) ?? false;

  useLayoutEffect(() => {
    const column = ref.current;
    if (!shown || !column) return;
    column.scrollTop = 0;
    if (held.current && !column.contains(document.activeElement)) column.focus({ preventScroll: true });
  }, [shown]);

  useLayoutEffect(() => {
    const column = ref.current;
    return () => {
      if (column?.contains(document.activeElement) && opener.current instanceof HTMLElement)
        opener.current.focus();
    };
  }, []);

  const onFocus = ({ relatedTarget, currentTarget }: FocusEvent) => {
    if (relatedTarget && !currentTarget.contains(relatedTarget)) opener.current = relatedTarget;
  };
  return { ref, onFocus };
}
