import type { Access } from "../access/SignedIn";
import { useRevision } from "../memory/asking";
import { Opener } from "../memory/Dialog";
import { useArrival } from "../plain/arrival";
import { Calm, useCalm, useMoment } from "../plain/Calm";
import { Unanswered } from "../plain/Empty";
import { useFilters } from "../plain/filters";
import { formatCount } from "../usage/figures";
import { Editing } from "./Editing";
import { OpenPattern } from "./OpenPattern";
import { LibraryQuery, type Listed } from "./reading";
import { Uses } from "./Uses";
import "./patterns.css";

const PAUSE_MS = 2000;
const LISTS = { review: "To review", all: "All uses" };
const CHECKS = { id: Boolean, uses: (value: string) => Object.hasOwn(LISTS, value) };

export default function PatternsPage({ access }: { access: Access }) {
  return (
    <Calm pauseMs={PAUSE_MS}>
      <Patterns owns={access.viewer.role === "OWNER"} />
    </Calm>
  );
}

function Patterns({ owns }: { owns: boolean }) {
  const governs = useMoment().at === null && owns;
  const asked = useCalm(LibraryQuery, {}, useRevision());
  const [{ id, uses }, choose] = useFilters("patterns", CHECKS);
  const chosen = id !== undefined || uses !== undefined;
  const list = uses === "all" ? uses : "review";
  const panel = useArrival(chosen);
  const patterns = asked.data?.patterns ?? [];
  const awaiting = patterns.reduce((sum, { record }) => sum + record.awaiting, 0);
  const back = (
    <button type="button" className="button patterns-back" onClick={() => choose({})}>
      Library
    </button>
  );
  return (
    <div className="plain-split patterns" data-open={chosen}>
      <section className="panel" aria-label="Patterns" aria-busy={asked.busy}>
        <header className="panel-head">
          <h2>Patterns</h2>
          {governs && (
            <Opener label="Add a pattern">
              {(close) => <Editing onSaved={(saved) => choose({ id: saved })} onClose={close} />}
            </Opener>
          )}
        </header>
        <div className="plain-scroll">
          {Object.entries(LISTS).map(([key, title]) => (
            <button
              key={key}
              type="button"
              className="plain-row patterns-row"
              aria-current={!id && key === list}
              onClick={() => choose({ uses: key })}
            >
              <strong>{title}</strong>{" "}
              {key === "review" && awaiting > 0 && <span className="header-count">{awaiting}</span>}
            </button>
          ))}
          <Unanswered asked={asked} what="patterns" />
          <ul aria-label="Library">
            {patterns.map((pattern) => (
              <li key={pattern.id}>
                <Row
                  pattern={pattern}
                  current={pattern.id === id}
                  onOpen={() => choose({ id: pattern.id })}
                />
              </li>
            ))}
          </ul>
        </div>
      </section>
      <section className="panel" aria-label={id ? "Open pattern" : LISTS[list]} tabIndex={-1} ref={panel}>
        {id ? (
          <OpenPattern key={id} id={id} governs={governs} back={back} />
        ) : (
          <>
            <header className="panel-head">
              {back}
              <h2>{LISTS[list]}</h2>
            </header>
            <div className="plain-scroll patterns-body">
              <p className="plain-note">
                A match is a guess about one turn, and no diagnosis. Each verdict moves the pattern's
                reliability.
              </p>
              <Uses key={list} awaiting={list === "review"} governs={governs} />
            </div>
          </>
        )}
      </section>
    </div>
  );
}

function Row({ pattern, current, onOpen }: { pattern: Listed; current: boolean; onOpen: () => void }) {
  const { name, description, origin, on, flagged, record } = pattern;
  const notes = [
    origin !== "STARTER" && origin.toLowerCase(),
    !on && "off",
    record.uses > 0 && formatCount(record.uses, "use"),
  ];
  return (
    <button type="button" className="plain-row patterns-row" aria-current={current} onClick={onOpen}>
      <span className="clip" data-on={on}>
        {name} {flagged && <span className="patterns-flag">flagged</span>}
      </span>{" "}
      <span className="plain-note">{notes.filter(Boolean).join(" · ")}</span>{" "}
      <span className="plain-note clip patterns-wide">{description}</span>
    </button>
  );
}
