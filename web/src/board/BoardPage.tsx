import { useEffect, useRef, useState } from "react";
import type { Access } from "../access/SignedIn";
import { useMind } from "../api/answers";
import { Opener } from "../memory/Dialog";
import { anything, useFilters } from "../plain/filters";
import { useKey } from "../shell/keys";
import { place } from "../shell/navigation";
import { useStore } from "../shell/store";
import { Columns } from "./Columns";
import { Adding } from "./dialogs";
import { OpenCard } from "./OpenCard";
import { BOARDS, useBoard } from "./reading";
import "./board.css";

const CHECKS = { name: anything, card: (value: string) => /^[1-9]\d{0,8}$/.test(value) };
const FIRST_CARDS = 50;
const MOST_CARDS = 500;

export default function BoardPage({ access }: { access: Access }) {
  const { at } = useStore(place);
  const [chosen, choose] = useFilters("board", CHECKS);
  const listed = useMind(BOARDS, {}, at);
  const boards = listed.data?.boards ?? [];

  // The busiest at first. It then stays, so that neither time nor an agent changes the board in view.
  const [usual, setUsual] = useState<string>();
  const busiest = boards.toSorted((a, b) => b.openCards - a.openCards)[0]?.name;
  if (usual === undefined && busiest !== undefined) setUsual(busiest);
  const name = chosen.name || usual || "default";

  const [first, setFirst] = useState(FIRST_CARDS);
  const { data: board, busy } = useBoard(name, first, at);
  const changes = at === null && access.viewer.role === "OWNER";
  const names = [...new Set([...boards.map((each) => each.name), (!busy && board?.name) || name])];
  const isEmpty = board?.columns.every(({ cards }) => cards.totalCount === 0);

  const open = chosen.card ? Number(chosen.card) : null;
  const shut = () => choose({ name: chosen.name });
  useKey("Escape", shut);
  useFocusOnReturn(open);

  return (
    <div className="plain-split board" data-open={open !== null}>
      <section className="panel" aria-label="Board" aria-busy={busy || listed.busy}>
        <div className="panel-head">
          <select
            aria-label="Board"
            title="Board"
            value={(!busy && board?.name) || name}
            onChange={(event) => choose({ name: event.target.value })}
          >
            {names.map((each) => (
              <option key={each} value={each}>
                {each}
              </option>
            ))}
          </select>
          {changes && (
            <Opener label="Add a card" className="button primary">
              {(close) => (
                <Adding
                  board={name}
                  boards={names}
                  onAdded={(to) => choose({ ...chosen, name: to })}
                  onClose={close}
                />
              )}
            </Opener>
          )}
          <p className="plain-note" data-keys={changes && !isEmpty}>
            {at !== null
              ? "The board as it was. The past cannot be changed."
              : isEmpty
                ? "No cards yet. Agents add and claim them over MCP, GraphQL or the client."
                : changes && "Drag a card, or move it with Shift and the arrow keys."}
          </p>
        </div>
        {board && (
          <Columns
            key={board.name}
            board={board}
            isLive={at === null}
            changes={changes}
            open={open}
            onOpen={(number) => choose({ name, card: String(number) })}
            onMore={first < MOST_CARDS ? () => setFirst(Math.min(4 * first, MOST_CARDS)) : undefined}
          />
        )}
      </section>
      {open === null ? (
        <div hidden />
      ) : (
        <OpenCard key={open} number={open} at={at} changes={changes} boards={names} onClose={shut} />
      )}
    </div>
  );
}

function useFocusOnReturn(open: number | null): void {
  const last = useRef(open);
  useEffect(() => {
    if (open === null) document.querySelector<HTMLElement>(`[data-card="${last.current}"]`)?.focus();
    last.current = open;
  }, [open]);
}
