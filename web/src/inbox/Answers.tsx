import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from "react";
import { usePageKey } from "../shell/keys";

/** Longer than a double click or a doubled key, so that neither reaches the entry that opens next. */
const SETTLE_MS = 600;

export interface Answer {
  key: string;
  label: string;
  primary?: boolean;
  /** What to ask for first. */
  field?: { label: string; verb: string; json?: string };
  give: (text: string) => Promise<boolean>;
}

interface Props {
  answers: Answer[];
  busy: boolean;
  /** Why the last one was not taken. */
  children: ReactNode;
}

/** The buttons and keys for one entry. It must be mounted anew, by `key`, whenever another comes into view. */
export function Answers({ answers, busy, children }: Props) {
  const [settled, setSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(true), SETTLE_MS);
    return () => clearTimeout(timer);
  }, []);
  const [asking, setAsking] = useState<string>();
  const asked = answers.find(({ key }) => key === asking);
  return (
    <footer className="inbox-answers" onKeyDownCapture={ignoreHeldEnter}>
      {children}
      {asked?.field ? (
        <Form answer={asked} {...asked.field} busy={busy} onClose={() => setAsking(undefined)} />
      ) : (
        <div className="inbox-buttons">
          {answers.map((answer) => (
            <KeyButton
              key={answer.key}
              answer={answer}
              ready={settled && !busy}
              onPress={() => (answer.field ? setAsking(answer.key) : void answer.give(""))}
            />
          ))}
        </div>
      )}
    </footer>
  );
}

/** It would press a button, and then send the form that the button opens. */
function ignoreHeldEnter(event: KeyboardEvent): void {
  if (event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement))
    event.preventDefault();
}

function KeyButton({ answer, ready, onPress }: { answer: Answer; ready: boolean; onPress: () => void }) {
  usePageKey(answer.key, ({ repeat }) => ready && !repeat && onPress());
  return (
    <button
      type="button"
      className={answer.primary ? "button primary" : "button"}
      aria-keyshortcuts={answer.key}
      disabled={!ready}
      onClick={onPress}
    >
      {answer.label} <kbd aria-hidden>{answer.key.toUpperCase()}</kbd>
    </button>
  );
}

const focus = (field: HTMLElement | null) => field?.focus();

type FormProps = NonNullable<Answer["field"]> & { answer: Answer; busy: boolean; onClose: () => void };

function Form({ answer, label, verb, json, busy, onClose }: FormProps) {
  const [text, setText] = useState(json ?? "");
  const id = useId();
  const [fresh, setFresh] = useState(true);
  const submit = async () => (await answer.give(text)) && onClose();
  const onKeyDown = (event: KeyboardEvent) => {
    if (!event.repeat) setFresh(false);
    // The key that opened the form may still be down.
    else if (fresh) event.preventDefault();
    if (event.key === "Escape") onClose();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) void submit();
  };
  const field = { id, ref: focus, value: text, autoComplete: "off" };
  return (
    <form
      onKeyDown={onKeyDown}
      onSubmit={(event) => {
        event.preventDefault();
        void submit();
      }}
    >
      <label htmlFor={id}>{label}</label>
      {json === undefined ? (
        <input {...field} onChange={(event) => setText(event.target.value)} />
      ) : (
        <textarea {...field} rows={9} spellCheck={false} onChange={(event) => setText(event.target.value)} />
      )}
      <div className="inbox-buttons">
        <button type="submit" className="button primary" disabled={busy}>
          {verb} <kbd aria-hidden>{json === undefined ? "Enter" : "Ctrl Enter"}</kbd>
        </button>
        <button type="button" className="button" onClick={onClose}>
          Cancel <kbd aria-hidden>Esc</kbd>
        </button>
      </div>
    </form>
  );
}

export function Refusal({ text }: { text: string }) {
  return (
    text && (
      <p role="alert" className="inbox-refusal">
        {text}
      </p>
    )
  );
}
