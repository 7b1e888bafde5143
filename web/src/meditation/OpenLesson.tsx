import { useState } from "react";
import { useRevision } from "../memory/asking";
import { useCalm } from "../plain/Calm";
import { Empty, Unanswered } from "../plain/Empty";
import { Facts } from "../plain/Facts";
import { PageLink } from "../plain/PageLink";
import { formatCount } from "../usage/figures";
import { FindingCard } from "./FindingCard";
import { Ladder } from "./Ladder";
import { linkToEvidence } from "./links";
import type { Opened } from "./OpenReport";
import { Copy, Diff, Part } from "./parts";
import { LessonQuery } from "./reading";
import { ERASED, when } from "./words";

const FILES = ["CLAUDE.md", "AGENTS.md"] as const;

export function OpenLesson({ id, governs, back }: Opened) {
  const [file, setFile] = useState<string>(FILES[0]);
  const asked = useCalm(LessonQuery, { id, file }, useRevision());
  const lesson = asked.data?.lesson;
  return (
    <>
      <header className="panel-head">
        {back}
        <h2>Lesson {id}</h2>
      </header>
      <Unanswered asked={asked} what="lesson" />
      {lesson === null && <Empty title="There is no such lesson at this instant" />}
      {lesson && (
        <div className="plain-scroll meditation-body">
          <p className="meditation-headline">{lesson.rule ?? ERASED}</p>
          <Facts
            className="meditation-figures"
            facts={{
              Agent: lesson.organism,
              "Learnt from": lesson.origin === "CORRECTION" ? "Your corrections" : "Its failures",
              Made: formatCount(lesson.times, "time"),
              "Came back":
                lesson.cameBack !== null &&
                (lesson.cameBack ? formatCount(lesson.cameBack, "time") : "Not yet"),
              "Holds in": lesson.projects.join(", ") || "Every project",
            }}
          />
          <Part title="Rungs">
            <Ladder lesson={lesson} governs={governs} />
          </Part>
          {lesson.patch && (
            <Part title="Patch">
              <div className="meditation-buttons">
                <select aria-label="File" value={file} onChange={(event) => setFile(event.target.value)}>
                  {FILES.map((name) => (
                    <option key={name}>{name}</option>
                  ))}
                </select>
                <Copy label="Copy the patch" text={lesson.patch} />
              </div>
              <Diff text={lesson.patch} />
              <p className="plain-note">
                This one creates the file. Where it exists, run{" "}
                <code>
                  mindscape lessons patch {lesson.id} {file} | git apply
                </code>{" "}
                in the repository.
              </p>
            </Part>
          )}
          {lesson.finding && (
            <Part title="Why">
              <FindingCard finding={lesson.finding} />
            </Part>
          )}
          <Part title={lesson.times > lesson.occurrences.length ? "Latest occurrences" : "Occurrences"}>
            <ul className="meditation-evidence">
              {lesson.occurrences.map((it) => (
                <li key={it.position}>
                  <PageLink className="meditation-link" to={linkToEvidence(it)}>
                    {when(it.at)}
                  </PageLink>
                  <span className="clip">{it.runId}</span>
                </li>
              ))}
            </ul>
          </Part>
        </div>
      )}
    </>
  );
}
