import { namePeriod, type Period, RECENT } from "./period";

interface Props {
  label: string;
  /** What choosing nothing means. */
  any: string;
  value: string;
  options: readonly string[];
  name?: (option: string) => string;
  onChoose: (value: string) => void;
}

export function Choice({ label, any, value, options, name = String, onChoose }: Props) {
  // What is chosen stays on offer, even at an instant that knows nothing of it.
  const offered = [...new Set([...options, value])].filter(Boolean);
  return (
    <select
      className={value ? "plain-choice plain-chosen" : "plain-choice"}
      aria-label={label}
      title={label}
      value={value}
      onChange={(event) => onChoose(event.target.value)}
    >
      <option value="">{any}</option>
      {offered.map((option) => (
        <option key={option} value={option}>
          {name(option)}
        </option>
      ))}
    </select>
  );
}

export function PeriodChoice({ months, ...rest }: { months: Period[] } & Pick<Props, "value" | "onChoose">) {
  const options = [...RECENT, ...months.toReversed()];
  return <Choice label="Period" any="All time" options={options} name={namePeriod} {...rest} />;
}
