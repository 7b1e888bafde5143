import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { formatDollars, UsageFields } from "../usage/figures";
import { amountsOf, formatShare, PARTS, PartFields } from "./parts";
import "./ranking.css";

const SHOWN_AT_FIRST = 5;

export const SpentFields = graphql(
  "fragment SpentFields on Usage { llmCalls ...UsageFields ...PartFields }",
  [UsageFields, PartFields],
);

export const GroupFields = graphql(
  "fragment GroupFields on CostGroup { key label share usage { ...SpentFields } }",
  [SpentFields],
);

export type Group = ResultOf<typeof GroupFields>;

export interface Row {
  key: string;
  name: string;
  detail: string;
  amount: string;
  share?: string;
  bar?: ReactNode;
  onOpen?: () => void;
}

interface Props<Each> {
  title: string;
  groups: Each[];
  row: (group: Each) => Pick<Row, "name" | "detail" | "onOpen">;
}

/** A bar for each group, as long as its cost and coloured by that cost's parts. */
export function Ranking<Each extends Group>({ title, groups, row }: Props<Each>) {
  if (groups.length === 0) return null;
  const highest = Math.max(...groups.map(({ usage }) => Number(usage.costUsd)));
  const rows = groups.map((group): Row => {
    const { costUsd, unpricedCalls, costParts } = group.usage;
    return {
      ...row(group),
      key: group.key ?? "",
      amount: formatDollars(costUsd) + (costUsd !== null && unpricedCalls > 0 ? "+" : ""),
      share: group.share === null ? "" : formatShare(group.share),
      bar: <Stack amounts={amountsOf(costParts)} of={highest} />,
    };
  });
  return <Rows title={title} rows={rows} />;
}

export function Rows({ title, note, rows }: { title: string; note?: string; rows: Row[] }) {
  const [all, setAll] = useState(false);
  return (
    <section className="cost-card cost-ranking" aria-label={title}>
      <header>
        <h3 className="plain-heading">{title}</h3>
        {rows.length > SHOWN_AT_FIRST && (
          <button type="button" className="plain-link" aria-expanded={all} onClick={() => setAll(!all)}>
            {all ? "Show fewer" : `Show ${rows.length - SHOWN_AT_FIRST} more`}
          </button>
        )}
      </header>
      {note && <p className="plain-note">{note}</p>}
      <ol>
        {(all ? rows : rows.slice(0, SHOWN_AT_FIRST)).map(
          ({ key, name, detail, amount, share, bar, onOpen }) => {
            const content = (
              <>
                <span className="clip" title={name}>
                  {name}
                </span>
                <span className="cost-amount">{amount}</span>
                <span className="plain-note clip" title={detail}>
                  {detail}
                </span>
                <span className="cost-share">{share}</span>
                {bar}
              </>
            );
            return (
              <li key={key}>
                {onOpen ? (
                  <button type="button" onClick={onOpen}>
                    {content}
                  </button>
                ) : (
                  <div>{content}</div>
                )}
              </li>
            );
          },
        )}
      </ol>
    </section>
  );
}

export function Stack({ amounts, of }: { amounts: number[]; of: number }) {
  return (
    <span className="cost-stack" aria-hidden>
      {PARTS.map(({ key, name, colour }, index) => {
        const amount = amounts[index];
        return amount ? (
          <i
            key={key}
            title={`${name}: ${formatDollars(amount)}`}
            style={{ width: `${(100 * amount) / of}%`, background: colour }}
          />
        ) : null;
      })}
    </span>
  );
}
