import { useState } from "react";
import { boundsOf, dayOf, namePeriod, type Period, startOf } from "../plain/period";
import { ColumnChart } from "./ColumnChart";
import { columnsOf, daysBetween, type Grain } from "./columns";
import { amountsOf } from "./parts";
import type { Group } from "./Ranking";

const MOST_DAYS_UNASKED = 120;
const FEWEST_DAYS = 7;

interface Props {
  days: Group[];
  /** Earlier days with spending are left out. */
  cut: boolean;
  period: Period;
  today: string;
  onPeriod: (period: Period) => void;
}

export function OverTime({ days, cut, period, today, onPeriod }: Props) {
  const [chosen, setChosen] = useState<Grain | null>(null);
  const spent = days.map(({ key, usage }) => ({
    key: key ?? today,
    amounts: amountsOf(usage.costParts),
    calls: usage.llmCalls,
    unpriced: usage.unpricedCalls,
  }));
  const { since, until } = boundsOf(period, today);
  const latest = spent.at(-1)?.key ?? today;
  const last = until ? dayOf(new Date(Date.parse(until) - 1)) : since ? today : latest;
  const first = since
    ? dayOf(new Date(since))
    : ([spent[0]?.key ?? last, dayOf(startOf(last, 1 - FEWEST_DAYS))].sort()[0] ?? last);
  const long = daysBetween(first, last) > MOST_DAYS_UNASKED;
  const grain = long ? (chosen ?? "month") : "day";
  const columns = columnsOf(spent, first, last, grain);
  const wider = period.length > 7 ? period.slice(0, 7) : "";
  const partial = cut || (columns[0]?.key ?? first) > first;
  return (
    <section className="cost-card cost-time" aria-label="Cost over time">
      <header>
        <h3 className="plain-heading">By {grain}</h3>
        {partial && <span className="plain-note">The earliest days are left out.</span>}
        {long && (
          <button
            type="button"
            className="plain-link"
            onClick={() => setChosen(grain === "day" ? "month" : "day")}
          >
            {grain === "day" ? "Show months" : "Show days"}
          </button>
        )}
        {until && (
          <button type="button" className="plain-link" onClick={() => onPeriod(wider)}>
            Widen to {wider ? namePeriod(wider) : "all time"}
          </button>
        )}
      </header>
      <ColumnChart key={`${period} ${grain}`} columns={columns} grain={grain} onOpen={onPeriod} />
    </section>
  );
}
