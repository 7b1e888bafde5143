import { useState } from "react";
import type { Access } from "../access/SignedIn";
import { useRevision } from "../memory/asking";
import { isNarrow, useArrival } from "../plain/arrival";
import { Calm, useCalm, useMoment } from "../plain/Calm";
import { BackToLive, Empty, Unanswered } from "../plain/Empty";
import { useFilters } from "../plain/filters";
import { OpenLesson } from "./OpenLesson";
import { OpenProposal } from "./OpenProposal";
import { OpenReport } from "./OpenReport";
import { Practice } from "./Practice";
import { ListsQuery } from "./reading";
import { rowsOf } from "./rows";
import "./meditation.css";

const PAUSE_MS = 2000;
const [FIRST, MOST] = [20, 200];

const LISTS = {
  report: {
    title: "Reports",
    Open: OpenReport,
    about: "Mindscape reviews its own log, and says what it finds with the events that show it.",
  },
  proposal: {
    title: "Proposals",
    Open: OpenProposal,
    about: "Where a finding has a remedy, a meditation proposes it. Each change is one click to revert.",
  },
  lesson: {
    title: "Lessons",
    Open: OpenLesson,
    about:
      "A failure or a correction that recurs across runs becomes a lesson, and with your consent a rule.",
  },
};
type List = keyof typeof LISTS;
const NAMES = Object.keys(LISTS) as List[];
const CHECKS = {
  report: Boolean,
  proposal: Boolean,
  lesson: Boolean,
  list: (value: string) => Object.hasOwn(LISTS, value),
};

export default function MeditationPage({ access }: { access: Access }) {
  return (
    <Calm pauseMs={PAUSE_MS}>
      <Meditation owns={access.viewer.role === "OWNER"} />
    </Calm>
  );
}

function Meditation({ owns }: { owns: boolean }) {
  const live = useMoment().at === null;
  const [first, setFirst] = useState(FIRST);
  const asked = useCalm(ListsQuery, { first }, useRevision());
  const [chosen, choose] = useFilters("meditation", CHECKS);
  const opened = NAMES.find((name) => chosen[name]);
  const list = opened ?? (chosen.list as List | undefined) ?? "report";
  const panel = useArrival(opened !== undefined);
  const all = asked.data && rowsOf(asked.data);
  const rows = all?.[list];
  // Only reports follow their list: a proposal must not give way to another under the pointer.
  const id = chosen[list] ?? (list === "report" ? rows?.[0]?.id : undefined);
  const { title, Open, about } = LISTS[list];
  const waiting = asked.data?.open.length ?? 0;
  const paged = list === "proposal" ? asked.data?.settled : rows;

  const turnTo = (name: List) => {
    const top = name === "report" || isNarrow() ? undefined : all?.[name][0]?.id;
    choose(top ? { [name]: top } : { list: name });
  };
  const back = (
    <button type="button" className="button meditation-back" onClick={() => choose({ list })}>
      {title}
    </button>
  );
  const empty = rows?.length === 0 && (
    <Empty title={`No ${title.toLowerCase()} ${live ? "yet" : "at this instant"}`}>
      <p>{about}</p>
      {!live && <BackToLive />}
    </Empty>
  );
  return (
    <div className="plain-split meditation" data-open={opened !== undefined}>
      <section className="panel" aria-label="Meditation" aria-busy={asked.busy}>
        <header className="panel-head meditation-tabs">
          {NAMES.map((name) => (
            <button key={name} type="button" aria-pressed={name === list} onClick={() => turnTo(name)}>
              {LISTS[name].title}{" "}
              {name === "proposal" && waiting > 0 && <span className="header-count">{waiting}</span>}
            </button>
          ))}
        </header>
        <div className="plain-scroll">
          <Unanswered asked={asked} what={title.toLowerCase()} />
          <div className="meditation-narrow">{empty}</div>
          <ul aria-label={title}>
            {rows?.map((row) => (
              <li key={row.id}>
                <button
                  type="button"
                  className="plain-row meditation-row"
                  aria-current={row.id === id}
                  onClick={() => choose({ [list]: row.id })}
                >
                  <span className="clip">{row.title}</span> {row.mark}{" "}
                  <span className="plain-note">{row.words}</span>
                </button>
              </li>
            ))}
          </ul>
          {paged?.length === FIRST && first === FIRST && (
            <button type="button" className="button meditation-more" onClick={() => setFirst(MOST)}>
              Show older ones
            </button>
          )}
        </div>
        {live && <Practice governs={owns} onAsked={() => choose({})} />}
      </section>
      <section className="panel" aria-label={`Open ${list}`} tabIndex={-1} ref={panel}>
        {id ? (
          <Open key={id} id={id} governs={owns && live} back={back} />
        ) : (
          empty || (rows && <p className="placeholder">Choose a {list}.</p>)
        )}
      </section>
    </div>
  );
}
