import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { type Commander, useCommander } from "./asking";
import "./dialog.css";

interface Props {
  title: string;
  /** The button that does it. */
  verb: string;
  ready?: boolean;
  /** It cannot be undone. */
  final?: boolean;
  /** The dialog closes if this gives anything, and otherwise says why it was refused. */
  onSubmit: (run: Commander["run"]) => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

export function Dialog({ title, verb, ready = true, final, onSubmit, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const { run, busy, refusal } = useCommander();
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog className="memory-dialog" ref={dialog} aria-labelledby={heading} onClose={onClose}>
      <form
        onKeyDown={(event) => {
          // Enter in a field may only mean "search", and must not destroy anything.
          if (final && event.key === "Enter" && event.target instanceof HTMLInputElement)
            event.preventDefault();
        }}
        onSubmit={async (event) => {
          event.preventDefault();
          if (ready && !busy && (await onSubmit(run))) dialog.current?.close();
        }}
      >
        <h2 id={heading}>{title}</h2>
        <div className="memory-dialog-body">{children}</div>
        <Refusal text={refusal} />
        <div className="memory-dialog-foot">
          <button type="button" className="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" className="button primary" data-final={final} disabled={!ready}>
            {verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}

export function Refusal({ text }: { text: string }) {
  if (!text) return null;
  return (
    <p role="alert" className="memory-refusal">
      {text}
    </p>
  );
}

interface OpenerProps {
  label: string;
  className?: string;
  children: (close: () => void) => ReactNode;
}

/** A button, and the dialog that it opens. */
export function Opener({ label, className = "button", children }: OpenerProps) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" className={className} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {label}
      </button>
      {open && children(() => setOpen(false))}
    </>
  );
}

export function Field(props: { label: string; value: string; onChange: (value: string) => void }) {
  return (
    <label className="memory-field">
      {props.label}
      <input
        value={props.value}
        autoComplete="off"
        onChange={(event) => props.onChange(event.target.value)}
      />
    </label>
  );
}

interface OptionProps {
  /** Radio buttons share one. Without it, this is a checkbox. */
  group?: string;
  checked: boolean;
  onChange: () => void;
  children: ReactNode;
}

export function Option({ group, checked, onChange, children }: OptionProps) {
  return (
    <label className="memory-option">
      <input type={group ? "radio" : "checkbox"} name={group} checked={checked} onChange={onChange} />
      {children}
    </label>
  );
}
