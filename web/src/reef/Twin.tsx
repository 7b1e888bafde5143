import { type KeyboardEvent, type MouseEvent, useState } from "react";
import { keyOf } from "../shell/selected";
import type { Mark, Marks } from "./marks";

interface Wiring {
  selected: ReadonlySet<string>;
  /** The id of the group that is open. */
  opened: string | null;
  onPress: (mark: Mark, event: MouseEvent) => void;
  onHover: (id: string | null) => void;
  onFocus: (id: string | null) => void;
}

/** The picture as lists. Their buttons lie over what is drawn, and take pointer and keyboard alike. */
export function Twin({ marks, busy, ...wiring }: Wiring & { marks: Marks; busy: boolean }) {
  const { Organisms, ...others } = marks;
  return (
    <>
      <section aria-label="Organisms" aria-busy={busy}>
        <List marks={Organisms} {...wiring} />
      </section>
      {Object.entries(others).map(([name, listed]) => (
        <List key={name} name={name} marks={listed} {...wiring} />
      ))}
    </>
  );
}

/** One stop for Tab, with the arrows moving within it. */
function List({ name, marks, ...wiring }: Wiring & { name?: string; marks: Mark[] }) {
  const { selected, opened, onPress, onHover, onFocus } = wiring;
  const [last, setLast] = useState<{ mark: Mark; focused: boolean }>();
  const stillThere = marks.some(({ id }) => id === last?.mark.id);
  // What has the focus stays in the list after it has left the picture, or the focus would be lost.
  const listed = last?.focused && !stillThere ? [...marks, { ...last.mark, tucked: true }] : marks;
  const stop = stillThere || last?.focused ? last?.mark.id : marks[0]?.id;
  if (listed.length === 0) return null;
  return (
    <ul className="reef-twin" aria-label={name} onKeyDown={rove}>
      {listed.map((mark) => (
        <li
          key={mark.id}
          className={mark.tucked ? "reef-tucked" : undefined}
          style={{ left: mark.box.x, top: mark.box.y, width: mark.box.width, height: mark.box.height }}
        >
          <button
            type="button"
            tabIndex={mark.id === stop ? 0 : -1}
            aria-pressed={mark.target && selected.has(keyOf(mark.target))}
            aria-expanded={mark.target ? undefined : opened === mark.id}
            onClick={(event) => onPress(mark, event)}
            onPointerEnter={(event) => event.pointerType !== "touch" && onHover(mark.id)}
            onPointerLeave={() => onHover(null)}
            onFocus={(event) => {
              setLast({ mark, focused: true });
              onFocus(event.target.matches(":focus-visible") ? mark.id : null);
            }}
            onBlur={() => {
              setLast({ mark, focused: false });
              onFocus(null);
            }}
          >
            <span className="unseen">{mark.name}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}

function rove(event: KeyboardEvent<HTMLElement>): void {
  const buttons = [...event.currentTarget.querySelectorAll("button")];
  const at = buttons.indexOf(event.target as HTMLButtonElement);
  const next = { ArrowDown: (at + 1) % buttons.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  buttons.at(next)?.focus();
}
