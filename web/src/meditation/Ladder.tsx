import { useState } from "react";
import { Dialog, Opener } from "../memory/Dialog";
import { PageLink } from "../plain/PageLink";
import { Quoting } from "../plain/Quoting";
import { linkTo } from "./links";
import { Revert, Tag, Wording } from "./parts";
import { type Lesson, RaiseLesson, type Rung } from "./reading";
import { RUNGS } from "./words";

const ORDER = Object.keys(RUNGS) as Rung[];
const isGate = (rung: Rung) => rung.endsWith("_GATE");

export function Ladder({ lesson, governs }: { lesson: Lesson; governs: boolean }) {
  const reached = lesson.rung ? ORDER.indexOf(lesson.rung) : -1;
  return (
    <>
      <ol className="meditation-ladder">
        {ORDER.map((rung, height) => {
          const { title, does } = RUNGS[rung];
          const climb = lesson.climbs.findLast((it) => it.rung === rung);
          const standing = climb?.status === "APPLIED" || climb?.status === "OPEN" ? climb : undefined;
          const possible = !isGate(rung) || lesson.gateCommand !== null;
          return (
            <li
              key={rung}
              aria-current={height === reached ? "step" : undefined}
              data-reached={height <= reached}
            >
              <p>
                <strong>{title}</strong>{" "}
                <span className="plain-note">{possible ? does : "No one command is to blame."}</span>
              </p>
              {standing && (
                <>
                  <PageLink className="meditation-link" to={linkTo("proposal", standing.id)}>
                    Proposal {standing.id}
                  </PageLink>
                  <Tag tone={standing.status}>{standing.status === "OPEN" ? "Proposed" : "In force"}</Tag>
                </>
              )}
              {governs && standing?.status === "APPLIED" && <Revert id={standing.id} />}
              {governs && height > reached && possible && lesson.rule !== null && (
                <Opener label="Raise">
                  {(close) => <Raising lesson={lesson} rung={rung} onClose={close} />}
                </Opener>
              )}
            </li>
          );
        })}
      </ol>
      <Replay {...lesson} />
    </>
  );
}

function Replay({ gateCommand, gateReplay }: Lesson) {
  if (!gateCommand) return null;
  return (
    <p className="meditation-replay">
      <strong>
        A gate on <code>{gateCommand}</code>, replayed over history.
      </strong>{" "}
      <Quoting text={gateReplay ?? ""} />
    </p>
  );
}

function Raising({ lesson, rung, onClose }: { lesson: Lesson; rung: Rung; onClose: () => void }) {
  const { id, rule } = lesson;
  const [text, setText] = useState(rule ?? "");
  return (
    <Dialog
      title={`Raise lesson ${id}: ${RUNGS[rung].title.toLowerCase()}`}
      verb="Raise"
      ready={text.trim() !== ""}
      onClose={onClose}
      onSubmit={(send) => send(RaiseLesson, { id, rung, wording: text === rule ? null : text })}
    >
      <p>
        {RUNGS[rung].does} {isGate(rung) && "A gate holds in all of the agent's projects."}
      </p>
      {isGate(rung) && <Replay {...lesson} />}
      <Wording label="Rule" value={text} onChange={setText} />
    </Dialog>
  );
}
