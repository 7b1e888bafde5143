import { type DragEvent, type KeyboardEvent, useLayoutEffect, useRef, useState } from "react";
import { Refusal } from "../memory/Dialog";
import { Icon } from "../plain/Icon";
import { Holder } from "./Holder";
import { type Move, moveTo, neighbour, STEPS, stepped } from "./moves";
import { type Board, type Card, COLUMNS } from "./reading";
import { useMoves } from "./useMoves";

interface Props {
  board: Board;
  isLive: boolean;
  changes: boolean;
  open: number | null;
  onOpen: (number: number) => void;
  /** Absent once no more can be shown. */
  onMore?: () => void;
}

export function Columns({ board, isLive, changes, open, onOpen, onMore }: Props) {
  const { columns, move, refusal } = useMoves(board.columns, isLive);
  const [drag, setDrag] = useState<{ number: number; x?: number; row?: number } | null>(null);
  const [said, say] = useState("");
  const root = useRef<HTMLDivElement>(null);
  const focused = useRef<number | null>(null);
  const focus = (number?: number | null) =>
    root.current?.querySelector<HTMLElement>(`[data-card="${number}"]`)?.focus();

  // A card in another column is another element, and the focus would be left behind with the old one.
  useLayoutEffect(() => {
    if (document.activeElement === document.body) focus(focused.current);
  });

  function make(made: Move | null): void {
    if (!made) return;
    move(made);
    const beside = made.before ? `, above #${made.before}` : made.after ? `, below #${made.after}` : "";
    say(`#${made.number} to ${COLUMNS[made.column]}${beside}`);
  }

  function press(event: KeyboardEvent, number: number): void {
    const step = STEPS[event.key];
    // In the past, the arrows go on stepping through time.
    if (!step || !isLive || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (!event.shiftKey) focus(neighbour(columns, number, step));
    else if (changes) make(stepped(columns, number, step));
  }

  function hover(event: DragEvent, x: number): void {
    if (!drag) return;
    event.preventDefault();
    const row = rowAt(event, drag.number);
    if (x !== drag.x || row !== drag.row) setDrag({ ...drag, x, row });
  }

  const face = (card: Card) => (
    <button
      type="button"
      className="board-card"
      data-card={card.number}
      data-dragged={drag?.number === card.number}
      aria-current={card.number === open}
      draggable={changes}
      onClick={() => onOpen(card.number)}
      onKeyDown={(event) => press(event, card.number)}
      onFocus={() => {
        focused.current = card.number;
      }}
      onBlur={({ currentTarget }) =>
        // Some browsers blur an element just before they remove it.
        queueMicrotask(() => {
          if (
            currentTarget.isConnected &&
            document.activeElement !== currentTarget &&
            focused.current === card.number
          )
            focused.current = null;
        })
      }
      onDragStart={(event) => {
        event.dataTransfer.setData("text/plain", `#${card.number}`);
        event.dataTransfer.effectAllowed = "move";
        setDrag({ number: card.number });
      }}
      onDragEnd={() => setDrag(null)}
    >
      <span className="board-title">{card.title}</span>
      <span className="board-marks">
        #{card.number}
        {card.noteCount > 0 && (
          <span title="Notes">
            <Icon name="speech" />
            {card.noteCount}
          </span>
        )}
      </span>
      <Holder card={card} />
    </button>
  );

  return (
    <>
      <Refusal text={refusal} />
      <div className="board-columns" ref={root}>
        {columns.map(({ column, cards: { nodes, totalCount } }, x) => {
          const isTarget = drag?.x === x;
          const gap = isTarget && nodes.filter(({ number }) => number !== drag.number)[drag.row ?? 0];
          const hidden = totalCount - nodes.length;
          return (
            <section
              key={column}
              className="board-column"
              aria-label={COLUMNS[column]}
              data-column={column}
              data-target={isTarget}
              onDragEnter={(event) => hover(event, x)}
              onDragOver={(event) => hover(event, x)}
              onDrop={(event) => {
                event.preventDefault();
                if (drag) make(moveTo(columns, drag.number, x, rowAt(event, drag.number)));
                setDrag(null);
              }}
            >
              <h3 className="plain-heading">
                {COLUMNS[column]} <span className="board-count">{totalCount}</span>
              </h3>
              <ul data-gap={gap === undefined}>
                {nodes.map((card) => (
                  <li key={card.number} data-gap={card === gap}>
                    {face(card)}
                  </li>
                ))}
              </ul>
              {hidden > 0 && (
                <button type="button" className="button" disabled={!onMore} onClick={onMore}>
                  {hidden} more
                </button>
              )}
            </section>
          );
        })}
      </div>
      <p className="unseen" aria-live="polite">
        {said}
      </p>
    </>
  );
}

/** How many of a column's other cards are above the pointer. */
function rowAt({ currentTarget, clientY }: DragEvent, dragged: number): number {
  const others = currentTarget.querySelectorAll(`[data-card]:not([data-card="${dragged}"])`);
  const boxes = [...others].map((each) => each.getBoundingClientRect());
  return boxes.filter(({ top, height }) => top + height / 2 < clientY).length;
}
