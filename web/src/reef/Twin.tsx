import type { Cell } from "./layout";
import type { Organism } from "./organism";

interface Props {
  organisms: readonly Organism[];
  cells: readonly Cell[];
  selected: string | null;
  onSelect: (name: string | undefined) => void;
}

/** The reef as a list. Its buttons lie over the drawn organisms, and take pointer and keyboard alike. */
export function Twin({ organisms, cells, selected, onSelect }: Props) {
  const boxes = new Map(cells.map((cell) => [cell.organism.id, cell]));
  return (
    <ul className="twin">
      {organisms.map(({ id, name, state, metric, reasoning }) => {
        const box = boxes.get(id);
        return (
          <li key={id}>
            <button
              type="button"
              className={box ? "twin-placed" : "twin-unplaced"}
              style={box && { left: box.x, top: box.y, width: box.width, height: box.height }}
              title={[name, metric, reasoning].filter(Boolean).join("\n")}
              aria-pressed={name === selected}
              onClick={() => onSelect(name === selected ? undefined : name)}
            >
              <span className={box && "unseen"}>
                {name}, {state.toLowerCase()}
              </span>
            </button>
          </li>
        );
      })}
    </ul>
  );
}
