import { useState } from "react";
import { type Instant, parseInstant, toLocalText } from "./instant";

/** The clock of the page, which can be typed into. */
export function InstantField({ value, onEnter }: { value: Instant; onEnter: (at: Instant) => void }) {
  // While there is a draft, the ticking clock does not overwrite what is being typed.
  const [draft, setDraft] = useState<string | null>(null);
  return (
    <form
      className="time-instant"
      onSubmit={(event) => {
        event.preventDefault();
        const at = draft === null ? null : parseInstant(draft);
        if (at === null) return;
        onEnter(at);
        setDraft(null);
      }}
    >
      <input
        aria-label="Instant"
        title="Type a local time and press Enter"
        autoComplete="off"
        spellCheck={false}
        value={draft ?? toLocalText(value)}
        ref={(input) => {
          const valid = draft === null || parseInstant(draft) !== null;
          input?.setCustomValidity(valid ? "" : `Write it like ${toLocalText(value)}`);
        }}
        onFocus={() => setDraft(toLocalText(value))}
        onChange={(event) => setDraft(event.target.value)}
        onBlur={() => setDraft(null)}
        onKeyDown={(event) => event.key === "Escape" && event.currentTarget.blur()}
      />
    </form>
  );
}
