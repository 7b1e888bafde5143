import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { useArrival } from "../plain/arrival";
import { useCalm, useMoment } from "../plain/Calm";
import { BackToLive, Empty, Unanswered } from "../plain/Empty";
import { IconButton } from "../plain/Icon";
import { go } from "../shell/navigation";
import { formatMoment, fromIso } from "../time/instant";
import { describeUsage, formatCount, UsageFields } from "../usage/figures";
import { AlignedSteps } from "./AlignedSteps";
import { formatDifference, formatTotal, nameTotal } from "./differences";
import "./comparison.css";

const ComparisonQuery = graphql(
  `query Comparison($at: DateTime, $left: ID!, $right: ID!) {
    mind(at: $at) {
      compareRuns(left: $left, right: $right) {
        left { id title startedAt status spanCount }
        right { id title startedAt status spanCount }
        totals { name left right }
        models { name left { llmCalls ...UsageFields } right { llmCalls ...UsageFields } }
        tools { name left { toolCalls errors } right { toolCalls errors } }
        files { path left right }
      }
    }
  }`,
  [UsageFields],
);

type Compared = NonNullable<ResultOf<typeof ComparisonQuery>["mind"]["compareRuns"]>;

export function Comparison({ left, right }: { left: string; right: string }) {
  const asked = useCalm(ComparisonQuery, { left, right });
  const { at } = useMoment();
  const both = asked.data?.compareRuns;
  return (
    <section
      className="panel"
      aria-label="Comparison"
      aria-busy={asked.busy}
      tabIndex={-1}
      ref={useArrival()}
    >
      <header className="panel-head runs-compare-head">
        <h2>Two runs compared</h2>
        <IconButton icon="compare" label="Swap the runs" onClick={() => go({ run: right, against: left })} />
        <IconButton icon="close" label="Stop comparing" onClick={() => go({ against: null })} />
      </header>
      <Unanswered asked={asked} what="comparison" />
      {both === null && (
        <Empty
          title={`One of these runs ${at === null ? "is not in this workspace" : "had not begun at this instant"}`}
        >
          {at !== null && <BackToLive />}
        </Empty>
      )}
      {both && (
        <div className="plain-scroll runs-compare">
          <div className="runs-sides">
            <Side letter="A" run={both.left} />
            <Side letter="B" run={both.right} />
          </div>
          <AlignedSteps
            left={left}
            right={right}
            revision={JSON.stringify([both.left, both.right, both.tools])}
          >
            <Figures both={both} />
          </AlignedSteps>
        </div>
      )}
    </section>
  );
}

function Side({ letter, run }: { letter: string; run: Compared["left"] }) {
  return (
    <button type="button" data-side={letter} onClick={() => go({ run: run.id, against: null })}>
      <b>{letter}</b>
      <span className="clip" title={run.title}>
        {run.title}
      </span>
      <span className="plain-note">{formatMoment(fromIso(run.startedAt))}</span>
    </button>
  );
}

type Row = [name: string, left: ReactNode, right: ReactNode, difference: string];

function Figures({ both }: { both: Compared }) {
  const totals = both.totals.flatMap(({ name, ...sides }): Row[] => {
    const amount = (side: string | null) => (side === null ? null : Number(side));
    const [left, right] = [amount(sides.left), amount(sides.right)];
    if (left === 0 && right === 0) return [];
    return [
      [
        nameTotal(name),
        formatTotal(name, left),
        formatTotal(name, right),
        formatDifference(name, left, right),
      ],
    ];
  });
  const models = both.models.map(({ name, left, right }): Row => {
    const cell = (side: typeof left) => calls(side.llmCalls, <small>{describeUsage(side)}</small>);
    return [name, cell(left), cell(right), formatDifference("", left.llmCalls, right.llmCalls)];
  });
  const tools = both.tools.map(({ name, left, right }): Row => {
    const cell = ({ toolCalls, errors }: typeof left) =>
      calls(toolCalls, errors > 0 && <small className="plain-failed">{formatCount(errors)} failed</small>);
    return [name, cell(left), cell(right), formatDifference("", left.toolCalls, right.toolCalls)];
  });
  const files = both.files.map(({ path, left, right }): Row => {
    const only = left ? "only A" : "only B";
    return [path, left ? "written" : "–", right ? "written" : "–", left && right ? "both" : only];
  });
  return (
    <>
      <Table title="Totals" rows={totals} />
      <Table title="Models" rows={models} />
      <Table title="Tools" rows={tools} />
      <Table title="Files" rows={files} />
    </>
  );
}

function calls(count: number, more: ReactNode): ReactNode {
  return count === 0 ? (
    "–"
  ) : (
    <>
      {formatCount(count, "call")} {more}
    </>
  );
}

function Table({ title, rows }: { title: string; rows: Row[] }) {
  if (rows.length === 0) return null;
  return (
    <table className="runs-figures" aria-label={title}>
      <thead>
        <tr className="plain-heading">
          <th scope="col">{title}</th>
          <th scope="col" data-side="A">
            A
          </th>
          <th scope="col" data-side="B">
            B
          </th>
          <th scope="col">Change</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, left, right, difference]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td>{left}</td>
            <td>{right}</td>
            <td className={["same", "both"].includes(difference) ? "plain-note" : undefined}>{difference}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
