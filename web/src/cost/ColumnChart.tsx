import { type KeyboardEvent, type MouseEvent, useRef, useState } from "react";
import { formatDollars } from "../plain/money";
import { namePeriod, startOf } from "../plain/period";
import { useSize } from "../shell/size";
import { formatCount } from "../usage/figures";
import { type Column, type Grain, ticksUpTo } from "./columns";
import { PARTS, sum } from "./parts";
import "./chart.css";

const MARGIN = { left: 50, right: 4, top: 8, bottom: 24 };
const LABEL_PX = 76;
const WIDEST_BAR_PX = 56;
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

interface PlotProps {
  columns: Column[];
  width: number;
  height: number;
  slot: number;
  centre: (index: number) => number;
  marked: number | null;
}

function Plot({ columns, width, height, slot, centre, marked }: PlotProps) {
  const ticks = ticksUpTo(Math.max(...columns.map(({ amounts }) => sum(amounts))));
  const floor = height - MARGIN.bottom;
  const scale = (floor - MARGIN.top) / (ticks.at(-1)?.amount ?? 1);
  const bar = Math.max(1, Math.min(WIDEST_BAR_PX, slot * 0.7));
  const every = Math.ceil(LABEL_PX / slot);
  const label = (key: string) =>
    startOf(key).toLocaleDateString(
      undefined,
      key.length > 7 && columns.length < 366
        ? { month: "short", day: "numeric" }
        : { month: "short", year: "numeric" },
    );
  return (
    <svg width={width} height={height} aria-hidden>
      {marked !== null && (
        <rect
          className="cost-marked"
          x={centre(marked) - slot / 2}
          y={MARGIN.top}
          width={slot}
          height={floor - MARGIN.top}
        />
      )}
      {ticks.map(({ amount, label }) => (
        <g key={label} transform={`translate(0 ${Math.round(floor - amount * scale) + 0.5})`}>
          <line x1={MARGIN.left} x2={width - MARGIN.right} />
          <text x={MARGIN.left - 8} dy="0.32em" textAnchor="end">
            {label}
          </text>
        </g>
      ))}
      {columns.map(({ key, amounts, calls }, index) => {
        const total = sum(amounts);
        // The smallest spending must still look unlike none.
        const stretch = total > 0 ? Math.max(scale, 2 / total) : 0;
        const x = centre(index) - bar / 2;
        return (
          <g key={key}>
            {calls > 0 && total === 0 && (
              <rect fill="var(--muted)" x={x} y={floor - 2} width={bar} height={2} />
            )}
            {PARTS.map(({ key, colour }, part) => {
              const [amount, top] = [amounts[part], floor - sum(amounts.slice(0, part + 1)) * stretch];
              return amount ? (
                <rect key={key} fill={colour} x={x} y={top} width={bar} height={amount * stretch} />
              ) : null;
            })}
            {index % every === 0 && centre(index) + LABEL_PX / 3 < width && (
              <text x={centre(index)} y={height - 6} textAnchor="middle">
                {label(key)}
              </text>
            )}
          </g>
        );
      })}
    </svg>
  );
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
