import { useEffect, useRef } from "react";
import { CreatureIcon } from "../creatures/CreatureIcon";
import { select } from "../shell/selection";
import type { Size } from "../shell/size";
import { beside } from "./Hint";
import type { Group } from "./layout/seating";
import { LOOKS, moodOf } from "./looks";

/** The members of a group. One that is chosen swims out of it. */
export function OpenGroup({ group, size, onClose }: { group: Group; size: Size; onClose: () => void }) {
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    panel.current?.querySelector("button")?.focus();
    return () => {
      if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
    };
  }, []);
  return (
    <section
      className="reef-group"
      ref={panel}
      aria-label={`Group in ${group.zone.toLowerCase()}`}
      style={{ ...beside(group.seat, size, 260), maxHeight: size.height / 2 - 64 }}
      onKeyDown={(event) => {
        if (event.key !== "Escape") return;
        event.preventDefault();
        onClose();
      }}
    >
      <ul>
        {group.members.map((organism) => (
          <li key={organism.id}>
            <button
              type="button"
              onClick={(event) => {
                select({ kind: "organism", id: organism.id }, event);
                onClose();
              }}
            >
              <CreatureIcon id={organism.id} creature={organism.creature} size={22} />
              <span className="clip">{organism.label}</span>{" "}
              <small style={{ color: LOOKS[moodOf(organism)].text }}>{LOOKS[moodOf(organism)].word}</small>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
