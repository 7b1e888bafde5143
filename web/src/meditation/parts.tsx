import { createElement, type ReactNode, useState } from "react";
import { useCommander } from "../memory/asking";
import { Refusal } from "../memory/Dialog";
import { type Brief, RevertProposal } from "./reading";
import { OUTCOMES, titleOf } from "./words";
import "../readable/readable.css";

export function Tag({ tone, children }: { tone?: string; children: ReactNode }) {
  return (
    <span className="meditation-tag" data-tone={tone}>
      {children}
    </span>
  );
}

export function Standing({ status, held, verification }: Pick<Brief, "status" | "held" | "verification">) {
  return (
    <span className="meditation-tags">
      <Tag tone={status}>{status === "OPEN" && held ? "Held" : titleOf(status)}</Tag>
      {status === "APPLIED" && verification && (
        <Tag tone={verification.outcome}>{OUTCOMES[verification.outcome]}</Tag>
      )}
    </span>
  );
}

export function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="meditation-part" aria-label={title}>
      <h3 className="plain-heading">{title}</h3>
      {children}
    </section>
  );
}

/** Never cut short, since an approval is consent to all of it. */
export function Diff({ text }: { text: string }) {
  const line = (words: string, key: number) => {
    const mark = key < 2 ? "" : words[0];
    return createElement(mark === "+" ? "ins" : mark === "-" ? "del" : "span", { key }, `${words}\n`);
  };
  return <pre className="readable-patch">{text.replace(/\n$/, "").split("\n").map(line)}</pre>;
}

export function Copy({ label, text }: { label: string; text: string }) {
  const [copied, setCopied] = useState(false);
  if (!isSecureContext) return null;
  return (
    <button
      type="button"
      className="button"
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true))}
      onBlur={() => setCopied(false)}
    >
      {copied ? "Copied" : label}
    </button>
  );
}

export function Revert({ id }: { id: string }) {
  const { run, busy, refusal } = useCommander();
  return (
    <>
      <button
        type="button"
        className="button"
        disabled={busy}
        // The second half of a double click was meant for the button that stood here before.
        onClick={({ detail }) => detail < 2 && run(RevertProposal, { id })}
      >
        Revert
      </button>
      <Refusal text={refusal} />
    </>
  );
}

interface WordingProps {
  label: string;
  value: string;
  rows?: number;
  onChange: (value: string) => void;
}

export function Wording({ label, value, rows = 3, onChange }: WordingProps) {
  return (
    <label className="memory-field meditation-wording">
      {label}
      <textarea rows={rows} value={value} onChange={(event) => onChange(event.target.value)} />
    </label>
  );
}
