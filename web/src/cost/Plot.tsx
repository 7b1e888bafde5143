import { startOf } from "../plain/period";
import { type Column, ticksUpTo } from "./columns";
import { PARTS, sum } from "./parts";

export const MARGIN = { left: 50, right: 4, top: 8, bottom: 24 };
export const WIDEST_BAR_PX = 56;
const LABEL_PX = 76;

interface Props {
  columns: Column[];
  width: number;
  height: number;
  slot: number;
  centre: (index: number) => number;
  marked: number | null;
}

export function Plot({ columns, width, height, slot, centre, marked }: Props) {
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
