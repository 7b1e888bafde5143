import { type CSSProperties, type KeyboardEvent, type MouseEvent, memo, type RefObject } from "react";
import { formatDuration } from "../time/instant";
import type { Member } from "../traces/cast";
import { Status } from "../traces/Status";
import { formatCost, formatCount, formatTokens, type Usage } from "../usage/figures";
import { type Axis, bar } from "./geometry";
import { KINDS } from "./kinds";
import type { Row } from "./outline";
import { portraitOf } from "./portrait";
import type { Brief } from "./reading";

const DEEPEST_INDENT = 10;
const MOST_MARKS = 40;

interface Props {
  row: Row;
  brief: Brief | undefined;
  member: Member;
  axis: Axis;
  /** Where on the axis the instant viewed lies. */
  viewed: string | null;
  open: boolean;
  critical: boolean;
  selected: boolean;
  stop: boolean;
  /** In a ref, so that scrolling renders only the rows that enter. */
  actions: RefObject<RowActions>;
}

export interface RowActions {
  onKeyDown: (event: KeyboardEvent, row: Row) => void;
  onTurn: (row: Row, open: boolean) => void;
  onChoose: (row: Row, event: MouseEvent) => void;
}

export const SpanRow = memo(function SpanRow({
  row,
  brief,
  member,
  axis,
  viewed,
  open,
  selected,
  actions,
  ...props
}: Props) {
  const { label, colour, mark } = KINDS[row.kind];
  const closed = row.below > 0 && !open;
  const usage = usageOf(row);
  const cost = formatCost(usage);
  const { left, width } = bar(row, axis);
  const instant = mark !== undefined && row.durationMs === 0;
  const press = (event: MouseEvent) => {
    const onArrow = event.target instanceof Element && event.target.matches(".waterfall-arrow");
    if (row.below > 0 && (onArrow || closed || selected) && !event.shiftKey)
      actions.current.onTurn(row, !open);
    if (!onArrow || row.below === 0) actions.current.onChoose(row, event);
  };
  return (
    <button
      type="button"
      className="waterfall-columns waterfall-row"
      style={{ "--kind": colour, "--depth": Math.min(row.depth, DEEPEST_INDENT) } as CSSProperties}
      data-status={row.status}
      data-critical={props.critical}
      aria-current={selected}
      aria-expanded={row.below > 0 ? open : undefined}
      aria-busy={!brief}
      tabIndex={props.stop ? 0 : -1}
      onClick={press}
      onKeyDown={(event) => actions.current.onKeyDown(event, row)}
    >
      <span className="waterfall-name">
        <span className="waterfall-arrow" />
        {row.status === "OK" ? (
          <span className="waterfall-mark" data-mark={mark ?? "bar"} title={label} />
        ) : (
          <Status status={row.status} />
        )}
        <span className="clip" title={[brief?.summary, brief?.statusMessage].filter(Boolean).join("\n")}>
          {brief?.summary ?? <span className="waterfall-awaited" />}
        </span>
        {closed && (
          <span
            className="waterfall-tag"
            data-status={row.errors > Number(row.status === "ERROR") ? "ERROR" : "OK"}
          >
            {formatCount(row.below, "step")}
          </span>
        )}
        {row.detached && (
          <span className="waterfall-tag" title="Its parent span has not arrived">
            no parent
          </span>
        )}
      </span>
      <span className="waterfall-organism" title={member.label}>
        <span className="waterfall-portrait" style={{ backgroundImage: portraitOf(member) }} />
        <span className="clip">{member.label}</span>
      </span>
      <span className="waterfall-lane">
        <span className="unseen">{`${label}, level ${row.depth + 1}${props.critical ? ", on the critical path" : ""}`}</span>
        {instant ? (
          <Mark row={row} axis={axis} />
        ) : (
          <span className="waterfall-bar" style={{ left: `${left}%`, width: `${width}%` }} />
        )}
        {closed &&
          row.children
            .filter((child) => KINDS[child.kind].mark)
            .slice(0, MOST_MARKS)
            .map((child) => <Mark key={child.id} row={child} axis={axis} />)}
        {viewed && <span className="waterfall-viewed" style={{ left: viewed }} title="The instant viewed" />}
      </span>
      <span className="waterfall-figure">{!instant && formatDuration(row.durationMs)}</span>
      <span className="waterfall-figure waterfall-usage">
        {row.tokens > 0 && formatTokens(usage)}
        {row.tokens > 0 && <span className="unseen"> tokens</span>}
      </span>
      <span className="waterfall-figure waterfall-usage" title={cost ?? undefined}>
        {cost?.replace(" + unpriced", "+")}
      </span>
    </button>
  );
});

function Mark({ row, axis }: { row: Row; axis: Axis }) {
  const { label, colour, mark } = KINDS[row.kind];
  const style = { "--kind": colour, left: `${bar(row, axis).left}%` } as CSSProperties;
  return <span className="waterfall-mark" data-mark={mark} style={style} title={label} />;
}

/** The outline does not tell the kinds of token apart, and a row shows only their sum. */
function usageOf({ tokens, dollars, unpriced }: Row): Usage {
  const none = { cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };
  return { ...none, inputTokens: tokens, costUsd: String(dollars), unpricedCalls: unpriced };
}
