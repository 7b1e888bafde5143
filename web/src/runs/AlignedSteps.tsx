import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { useCalm } from "../plain/Calm";
import { openWaterfall } from "../plain/jumps";
import { Pager, type Pages, usePages } from "../shell/Pager";
import { formatDuration } from "../time/instant";

const STEPS_PER_PAGE = 100;

const StepFields = graphql("fragment StepFields on SpanBrief { traceId spanId summary status durationMs }");

const StepsQuery = graphql(
  `query AlignedSteps($at: DateTime, $left: ID!, $right: ID!, $first: Int, $after: String) {
    mind(at: $at) {
      compareRuns(left: $left, right: $right) {
        truncated
        firstDivergence { index left { summary status } right { summary status } }
        steps(first: $first, after: $after) {
          nodes { index change left { ...StepFields } right { ...StepFields } }
          pageInfo { hasNextPage endCursor }
          totalCount
        }
      }
    }
  }`,
  [StepFields],
);

const CHANGES = {
  SAME: ["=", "Same"],
  OTHER_INPUT: ["≈", "Alike, with another input"],
  REPLACED: ["≠", "Different"],
  ONLY_LEFT: ["−", "Only in A"],
  ONLY_RIGHT: ["+", "Only in B"],
} as const;

type Aligned = NonNullable<ResultOf<typeof StepsQuery>["mind"]["compareRuns"]>;

interface Props {
  left: string;
  right: string;
  revision: string;
  /** Goes between the verdict and the steps, of which there may be many. */
  children: ReactNode;
}

export function AlignedSteps({ left, right, revision, children }: Props) {
  const pages = usePages(`${left} ${right}`);
  const asked = useCalm(StepsQuery, { left, right, first: STEPS_PER_PAGE, after: pages.after }, revision);
  const both = asked.data?.compareRuns;
  return (
    <>
      <p className="runs-verdict" aria-busy={asked.busy}>
        {both ? (
          <Verdict both={both} />
        ) : asked.busy ? (
          "Aligning their steps…"
        ) : (
          "Their steps could not be aligned."
        )}
      </p>
      {children}
      {both && both.steps.totalCount > 0 && <Steps both={both} pages={pages} />}
    </>
  );
}

function Verdict({ both: { steps, firstDivergence: fork, truncated } }: { both: Aligned }) {
  if (steps.totalCount === 0) return "Neither run has steps to align.";
  const told = (side: { summary: string; status: string } | null) =>
    side ? `“${side.summary}”${side.status === "ERROR" ? ", which failed" : ""}` : "nothing";
  return (
    <>
      <strong>{fork ? `They first diverge at step ${fork.index + 1}.` : "They took the same steps."}</strong>{" "}
      {fork && `A has ${told(fork.left)}; B has ${told(fork.right)}.`}
      {truncated && " Only the first 1,000 steps of each are aligned."}
    </>
  );
}

function Steps({ both: { steps, firstDivergence: fork }, pages }: { both: Aligned; pages: Pages }) {
  return (
    <div className="runs-steps">
      <table aria-label="Steps">
        <thead>
          <tr className="plain-heading">
            <th scope="col">Step</th>
            <th scope="col" data-side="A">
              A
            </th>
            <th scope="col">
              <span className="unseen">Change</span>
            </th>
            <th scope="col" data-side="B">
              B
            </th>
          </tr>
        </thead>
        <tbody>
          {steps.nodes.map(({ index, change, left, right }) => (
            <tr key={index} data-change={change} data-fork={index === fork?.index}>
              <th scope="row">
                {index + 1}
                {index === fork?.index && <span className="unseen">, the first divergence</span>}
              </th>
              <td>{left && <Step step={left} />}</td>
              <td>
                <span role="img" aria-label={CHANGES[change][1]} title={CHANGES[change][1]}>
                  {CHANGES[change][0]}
                </span>
              </td>
              <td>{right && <Step step={right} />}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <Pager pages={pages} size={STEPS_PER_PAGE} noun="step" labels={["Earlier", "Later"]} page={steps} />
    </div>
  );
}

function Step({ step }: { step: ResultOf<typeof StepFields> }) {
  return (
    <button type="button" title={step.summary} onClick={() => openWaterfall(step.traceId, step.spanId)}>
      <span className="clip">{step.summary}</span>
      {step.status === "ERROR" && <span className="plain-failed">failed</span>}
      {step.durationMs ? <span className="runs-took">{formatDuration(step.durationMs)}</span> : null}
    </button>
  );
}
