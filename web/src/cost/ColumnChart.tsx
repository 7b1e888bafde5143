import { type KeyboardEvent, type MouseEvent, useRef, useState } from "react";
import { namePeriod } from "../plain/period";
import { useSize } from "../shell/size";
import { formatCount, formatDollars } from "../usage/figures";
import type { Column, Grain } from "./columns";
import { MARGIN, Plot, WIDEST_BAR_PX } from "./Plot";
import { PARTS, sum } from "./parts";
import "./chart.css";

const TIP_PX = 230;

interface Props {
  columns: Column[];
  grain: Grain;
  onOpen: (key: string) => void;
}

export function ColumnChart({ columns, grain, onOpen }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(frame);
  const [pointed, setPointed] = useState<number | null>(null);
  const last = columns.length - 1;
  const index = Math.min(pointed ?? last, last);
  const current = columns[index];
  const slot = Math.max(0, width - MARGIN.left - MARGIN.right) / columns.length;
  const centre = (at: number) => MARGIN.left + (at + 0.5) * slot;

  const under = ({ clientX, currentTarget }: MouseEvent) => {
    const at = Math.floor((clientX - currentTarget.getBoundingClientRect().left - MARGIN.left) / slot);
    return Math.max(0, Math.min(last, at));
  };
  const open = (column?: Column) => column?.calls && onOpen(column.key);
  const press = (event: KeyboardEvent) => {
    const to = {
      ArrowLeft: index - 1,
      ArrowDown: index - 1,
      ArrowRight: index + 1,
      ArrowUp: index + 1,
      Home: 0,
      End: last,
    }[event.key];
    if (to !== undefined) setPointed(Math.max(0, Math.min(last, to)));
    else if (event.key === "Enter") open(current);
    else return;
    event.preventDefault();
  };

  return (
    <>
      <div
        className="cost-chart"
        ref={frame}
        role="slider"
        tabIndex={0}
        aria-label={`Cost by ${grain}`}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={index}
        aria-valuetext={current && `${namePeriod(current.key)}: ${describe(current)}`}
        onPointerMove={(event) => setPointed(under(event))}
        onPointerLeave={() => setPointed(null)}
        onFocus={() => setPointed(index)}
        onBlur={() => setPointed(null)}
        onClick={(event) => open(columns[under(event)])}
        onKeyDown={press}
      >
        {slot > 0 && (
          <Plot {...{ columns, width, height, slot, centre }} marked={pointed === null ? null : index} />
        )}
        {pointed !== null && current && (
          <Tip
            column={current}
            left={
              centre(index) > width / 2
                ? Math.max(0, centre(index) - Math.min(slot, WIDEST_BAR_PX) / 2 - TIP_PX - 8)
                : Math.min(width - TIP_PX, centre(index) + Math.min(slot, WIDEST_BAR_PX) / 2 + 8)
            }
          />
        )}
      </div>
      <div className="unseen">
        <table>
          <caption>Cost of each {grain} with calls</caption>
          <tbody>
            {columns
              .filter(({ calls }) => calls > 0)
              .map((column) => (
                <tr key={column.key}>
                  <th scope="row">{namePeriod(column.key)}</th>
                  <td>{describe(column)}</td>
                </tr>
              ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

function describe({ amounts, calls, unpriced }: Column): string {
  if (calls === 0) return "no calls";
  if (unpriced >= calls) return formatCount(calls, "unpriced call");
  const priced = `${formatDollars(sum(amounts))} for ${formatCount(calls - unpriced, "call")}`;
  return unpriced > 0 ? `${priced}, and ${formatCount(unpriced)} unpriced` : priced;
}

function Tip({ column, left }: { column: Column; left: number }) {
  return (
    <div className="cost-tip" style={{ left, width: TIP_PX }}>
      <strong>{namePeriod(column.key)}</strong>
      <p className="plain-note">{describe(column)}</p>
      {PARTS.map(({ key, name, colour }, part) => {
        const amount = column.amounts[part];
        return amount ? (
          <p key={key}>
            <i style={{ background: colour }} />
            <span className="clip">{name}</span>
            {formatDollars(amount)}
          </p>
        ) : null;
      })}
    </div>
  );
}
