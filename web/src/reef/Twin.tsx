import { type KeyboardEvent, type MouseEvent, memo, type SyntheticEvent, useState } from "react";
import { keyOf } from "../shell/selected";
import type { Box } from "./layout/geometry";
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
  const markOf = ({ target }: SyntheticEvent) =>
    listed.find(({ id }) => id === (target as HTMLElement).closest("button")?.value);
  // The list listens for all its buttons, so that those which have not changed need no rendering.
  return (
    <ul
      className="reef-twin"
      aria-label={name}
      onKeyDown={rove}
      onClick={(event) => {
        const mark = markOf(event);
        if (mark) onPress(mark, event);
      }}
      onPointerOver={(event) => event.pointerType !== "touch" && onHover(markOf(event)?.id ?? null)}
      onPointerLeave={() => onHover(null)}
      onFocus={(event) => {
        const mark = markOf(event);
        setLast(mark && { mark, focused: true });
        onFocus(mark && event.target.matches(":focus-visible") ? mark.id : null);
      }}
      onBlur={() => {
        setLast((was) => was && { ...was, focused: false });
        onFocus(null);
      }}
    >
      {listed.map((mark) => (
        <Item
          key={mark.id}
          id={mark.id}
          name={mark.name}
          tucked={mark.tucked}
          {...mark.box}
          stop={mark.id === stop}
          pressed={mark.target && selected.has(keyOf(mark.target))}
          expanded={mark.target ? undefined : opened === mark.id}
        />
      ))}
    </ul>
  );
}

interface ItemProps extends Box {
  id: string;
  name: string;
  tucked: boolean | undefined;
  stop: boolean;
  pressed: boolean | undefined;
  expanded: boolean | undefined;
}

const Item = memo(({ id, name, tucked, x, y, width, height, stop, pressed, expanded }: ItemProps) => (
  <li className={tucked ? "reef-tucked" : undefined} style={{ left: x, top: y, width, height }}>
    <button type="button" value={id} tabIndex={stop ? 0 : -1} aria-pressed={pressed} aria-expanded={expanded}>
      <span className="unseen">{name}</span>
    </button>
  </li>
));

function rove(event: KeyboardEvent<HTMLElement>): void {
  const buttons = [...event.currentTarget.querySelectorAll("button")];
  const at = buttons.indexOf(event.target as HTMLButtonElement);
  const next = { ArrowDown: (at + 1) % buttons.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  buttons.at(next)?.focus();
}
