import type { ReactNode } from "react";
import { useCommander, useRevision } from "../memory/asking";
import { Dialog, Opener, Refusal } from "../memory/Dialog";
import { useCalm } from "../plain/Calm";
import { Empty, Unanswered } from "../plain/Empty";
import { Facts } from "../plain/Facts";
import { Editing } from "./Editing";
import { capitalised } from "./form";
import { type Pattern, PatternQuery, RemovePattern, type Rule, SwitchPattern } from "./reading";
import { Uses } from "./Uses";

const tell = ({ text, stance }: Rule) => (stance ? `${text} (${stance.toLowerCase()})` : text);

export function OpenPattern({ id, governs, back }: { id: string; governs: boolean; back: ReactNode }) {
  const asked = useCalm(PatternQuery, { id }, useRevision());
  const pattern = asked.data?.pattern;
  return (
    <>
      <header className="panel-head">
        {back}
        <h2 className="clip">{pattern?.name ?? "Pattern"}</h2>
        {pattern && governs && <Changes pattern={pattern} />}
      </header>
      <Unanswered asked={asked} what="pattern" />
      {pattern === null && <Empty title="The library has no such pattern" />}
      {pattern && (
        <div className="plain-scroll patterns-body">
          <p>{pattern.description}</p>
          <Facts
            className="patterns-facts"
            facts={{
              Uses: String(pattern.record.uses),
              Confirmed: String(pattern.record.confirmed),
              Rejected: String(pattern.record.rejected),
              Reliability: pattern.record.reliability.toFixed(2),
              Temperature: pattern.record.temperature.toFixed(2),
              "Risk of manipulation": capitalised(pattern.risk),
              Vulnerabilities: pattern.vulnerabilities.join(", "),
            }}
          />
          <div className="patterns-parts">
            <Part title="Do" lines={pattern.do.map(tell)} />
            <Part title="Don't" lines={pattern.dont.map(tell)} />
            <Part title="Safeguards" lines={pattern.safeguards} />
            <Part title="What may follow" lines={pattern.sequence} />
            <Part
              title="By manner"
              lines={pattern.variations.map(({ manner, text }) => `${capitalised(manner)}: ${text}`)}
            />
          </div>
          <details>
            <summary className="plain-note">Examples and markers</summary>
            <div className="patterns-parts">
              <Part title="Examples" lines={pattern.examples} />
              <Part title="Markers" lines={pattern.markers} />
            </div>
          </details>
          <h3 className="plain-heading">Uses</h3>
          <Uses pattern={id} governs={governs} />
        </div>
      )}
    </>
  );
}

function Part({ title, lines }: { title: string; lines: string[] }) {
  return lines.length === 0 ? null : (
    <div>
      <h3 className="plain-heading">{title}</h3>
      <ul aria-label={title}>
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </div>
  );
}

function Changes({ pattern }: { pattern: Pattern }) {
  const { run, busy, refusal } = useCommander();
  const { id, on, origin, name } = pattern;
  const verb = origin === "OWN" ? "Remove" : "Restore";
  return (
    <>
      <Refusal text={refusal} />
      <Opener label="Edit">{(close) => <Editing pattern={pattern} onClose={close} />}</Opener>
      <button
        type="button"
        className="button"
        disabled={busy}
        onClick={() => run(SwitchPattern, { id, on: !on })}
      >
        Switch {on ? "off" : "on"}
      </button>
      {origin !== "STARTER" && (
        <Opener label={verb}>
          {(close) => (
            <Dialog
              title={`${verb} ${name}?`}
              verb={verb}
              final
              onClose={close}
              onSubmit={(send) => send(RemovePattern, { id })}
            >
              <p>
                {origin === "OWN" ? "It leaves the library." : "Your edits go, and the starter comes back."}{" "}
                Its uses stay on record.
              </p>
            </Dialog>
          )}
        </Opener>
      )}
    </>
  );
}
