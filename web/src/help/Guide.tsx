import { useEffect, useRef } from "react";
import { CREATURES } from "../creatures";
import { CreatureIcon } from "../creatures/CreatureIcon";
import { KEYS } from "../shell/keys";
import { GESTURES, SIGHTS, STATES } from "./legend";
import "./help.css";

const KEY_NAMES: Record<string, string> = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };

export default function Guide({ onClose }: { onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog className="help" ref={dialog} aria-labelledby="help-title" closedby="any" onClose={onClose}>
      <div className="help-head">
        <h2 id="help-title">How to read the reef</h2>
        <button type="button" className="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else to focus. */}
      <section className="help-body" aria-label="Guide" tabIndex={0}>
        <p>
          Each creature is an agent, a service or one of their parts. Those that listen live on the left,
          those that think in the middle, and those that act on the right. Whatever lights up or travels
          stands for something that was recorded.
        </p>
        <div className="help-columns">
          <Terms title="What you see" terms={SIGHTS} />
          <div>
            <Terms title="States" terms={STATES} />
            <Terms title="Pointer" terms={GESTURES} />
          </div>
          <section>
            <h3>Keys</h3>
            <dl>
              {Object.entries(KEYS).map(([key, does]) => (
                <div key={key}>
                  <dt>
                    <kbd>{KEY_NAMES[key] ?? key.toUpperCase()}</kbd>
                  </dt>
                  <dd>{does}</dd>
                </div>
              ))}
            </dl>
          </section>
        </div>
        <h3>Creatures</h3>
        <p>An organism may choose its creature. One that does not always gets the same one.</p>
        <ul className="help-creatures">
          {CREATURES.map(({ name, label, meaning }) => (
            <li key={name}>
              <CreatureIcon id={name} creature={name} size={52} />
              <span>
                <b>{label}</b> {meaning}
              </span>
            </li>
          ))}
        </ul>
      </section>
    </dialog>
  );
}

function Terms({ title, terms }: { title: string; terms: Record<string, string> }) {
  return (
    <section>
      <h3>{title}</h3>
      <dl>
        {Object.entries(terms).map(([term, meaning]) => (
          <div key={term}>
            <dt data-term={term}>{term}</dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
