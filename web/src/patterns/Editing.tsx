import { useState } from "react";
import { Dialog, Field } from "../memory/Dialog";
import { capitalised, type Form, formOf, idOf, inputOf, MANNERS, type Part, RISKS, STANCES } from "./form";
import { type Pattern, SavePattern } from "./reading";

interface Props {
  /** Without one, it adds. */
  pattern?: Pattern;
  onSaved?: (id: string) => void;
  onClose: () => void;
}

export function Editing({ pattern, onSaved, onClose }: Props) {
  const [form, setForm] = useState<Form>(pattern ? formOf(pattern) : {});
  const bound = (part: Part) => ({
    value: form[part] ?? "",
    onChange: (value: string) => setForm({ ...form, [part]: value }),
  });
  return (
    <Dialog
      title={pattern ? `Edit ${pattern.name}` : "Add a pattern"}
      verb="Save"
      onClose={onClose}
      onSubmit={async (run) => {
        const receipt = await run(SavePattern, { ...inputOf(form), replace: pattern !== undefined });
        if (receipt) onSaved?.(idOf(form));
        return receipt;
      }}
    >
      <div className="patterns-form">
        <Field label="Name" {...bound("name")} />
        {!pattern && <Field label="Id" {...bound("id")} value={idOf(form)} />}
        <div className="patterns-wide">
          <Field label="Description" {...bound("description")} />
        </div>
        <Lines label="Examples" rows={5} {...bound("examples")} />
        <Lines label="Markers" rows={5} {...bound("markers")} />
        <Lines label="Do" {...bound("do")} />
        <Lines label="Don't" {...bound("dont")} />
        <p className="plain-note patterns-wide">
          Write one entry on each line. In a marker, a/b is either word, a* any ending and ... a gap. A rule
          takes a side if it begins with one of {STANCES.map((each) => `[${each.toLowerCase()}]`).join(" ")}.
        </p>
        {MANNERS.map((manner) => (
          <Field key={manner} label={`${capitalised(manner)} variation`} {...bound(manner)} />
        ))}
        <Lines label="What may follow" {...bound("sequence")} />
        <Lines label="Vulnerabilities" {...bound("vulnerabilities")} />
        <Lines label="Safeguards" {...bound("safeguards")} />
        <label className="memory-field">
          Risk of manipulation
          <select value={form.risk} onChange={(event) => bound("risk").onChange(event.target.value)}>
            {RISKS.map((risk) => (
              <option key={risk} value={risk}>
                {capitalised(risk)}
              </option>
            ))}
          </select>
        </label>
      </div>
    </Dialog>
  );
}

function Lines(props: { label: string; rows?: number; value: string; onChange: (value: string) => void }) {
  return (
    <label className="memory-field">
      {props.label}
      <textarea
        rows={props.rows ?? 3}
        value={props.value}
        onChange={(event) => props.onChange(event.target.value)}
      />
    </label>
  );
}
