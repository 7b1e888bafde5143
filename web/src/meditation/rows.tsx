import type { ReactNode } from "react";
import { Quoting } from "../plain/Quoting";
import { formatCount } from "../usage/figures";
import { Standing, Tag } from "./parts";
import type { Lists } from "./reading";
import { ERASED, OCCASIONS, RUNGS, titleOf, when } from "./words";

export interface Row {
  id: string;
  title: string;
  mark: ReactNode;
  words: ReactNode;
}

export function rowsOf({ meditations, open, settled, lessons }: Lists) {
  return {
    report: meditations.map(
      ({ id, occasion, startedAt, ending, summary }): Row => ({
        id,
        title: OCCASIONS[occasion],
        mark: <span className="plain-note">{when(startedAt)}</span>,
        words: ending === "WHOLE" ? summary : ending ? titleOf(ending) : "Under way",
      }),
    ),
    proposal: [...open, ...settled].map(
      (it): Row => ({
        id: it.id,
        title: `${it.id} · ${titleOf(it.kind)} for ${it.organism}`,
        mark: <Standing {...it} />,
        words: <Quoting text={it.what ?? ERASED} />,
      }),
    ),
    lesson: lessons.map(
      ({ id, organism, rule, rung, times, cameBack }): Row => ({
        id,
        title: `${id} · ${organism}, ${formatCount(times, "time")}`,
        mark: (
          <span className="meditation-tags">
            {Boolean(cameBack) && <Tag tone="REVERT">Came back</Tag>}
            <Tag tone={rung ? "APPLIED" : undefined}>{rung ? RUNGS[rung].title : "No rule yet"}</Tag>
          </span>
        ),
        words: rule ?? ERASED,
      }),
    ),
  };
}
