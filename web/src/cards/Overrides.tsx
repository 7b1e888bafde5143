import { useState } from "react";
import { useAnswer, useMind } from "../api/answers";
import { graphql, type ResultOf } from "../api/graphql";
import { useCommander } from "../memory/asking";
import { place } from "../shell/navigation";
import { useStore } from "../shell/store";
import { formatMoment, fromIso } from "../time/instant";
import { type Kind, NAMES, offered, readValue, STANDINGS, shown } from "./steering";
import "./overrides.css";

const Fields = graphql(`fragment CardOverride on Override {
  id kind note target value status sentAt expiresAt result before after
}`);

const reading = {
  live: graphql(
    `subscription CardOverrides($id: String!) { mind { overrides(organism: $id, first: 4) { nodes { ...CardOverride } } } }`,
    [Fields],
  ),
  past: graphql(
    `query CardOverridesAt($at: DateTime!, $id: String!) {
      mind(at: $at) { overrides(organism: $id, first: 4) { nodes { ...CardOverride } } }
    }`,
    [Fields],
  ),
};

const Role = graphql("query CardRole { viewer { role } }");

const Send = graphql(`mutation SendOverride($input: SendOverrideInput!) {
  receipt: sendOverride(input: $input) { errors { message } }
}`);

interface Props {
  organism: { id: string; overrides: string[]; paused: boolean; own: boolean };
}

/** What an organism can be told, and what came of the latest tellings. */
export function Overrides({ organism }: Props) {
  const { at } = useStore(place);
  const role = useAnswer(Role, {}).data?.viewer.role;
  const sent = useMind(reading, { id: organism.id }, at).data?.overrides.nodes ?? [];
  const kinds = at === null && role ? offered(organism, role) : [];
  if (kinds.length + sent.length + organism.overrides.length === 0) return null;
  return (
    <div className="cards-section">
      <h3>Overrides</h3>
      {kinds.length > 0 ? (
        <Controls organism={organism.id} kinds={kinds} />
      ) : (
        organism.overrides.length > 0 && (
          <p className="cards-quiet">It takes {organism.overrides.join(", ")}.</p>
        )
      )}
      <ol className="overrides" aria-label="Overrides sent" aria-live="polite">
        {sent.map((override) => (
          <Sent key={override.id} override={override} />
        ))}
      </ol>
    </div>
  );
}

function Controls({ organism, kinds }: { organism: string; kinds: Kind[] }) {
  const { run, busy, refusal } = useCommander();
  const [asking, setAsking] = useState<Kind | null>(null);
  const [text, setText] = useState("");
  const send = async (kind: Kind, words: { note?: string; value?: unknown } = {}) => {
    if (busy || !(await run(Send, { organism, kind, ...words }))) return;
    setAsking(null);
    setText("");
  };
  const isEdit = asking === "EDIT";
  return (
    <>
      <div className="cards-actions">
        {kinds.map((kind) => {
          const asks = kind === "EDIT" || kind === "REJECT";
          return (
            <button
              // Pause and Resume are one button, which keeps the focus.
              key={kind === "RESUME" ? "PAUSE" : kind}
              type="button"
              className={kind === "RESUME" ? "button primary" : "button"}
              aria-expanded={asks ? asking === kind : undefined}
              onClick={({ detail }) => {
                if (asks) setAsking(asking === kind ? null : kind);
                // The second click of a double click would send it again, or undo a pause.
                else if (detail < 2) void send(kind);
              }}
            >
              {NAMES[kind]}
              {asks && "…"}
            </button>
          );
        })}
      </div>
      {asking && (
        <form
          key={asking}
          className="overrides-form cards-actions"
          onSubmit={(event) => {
            event.preventDefault();
            void send(asking, isEdit ? { value: readValue(text) } : { note: text });
          }}
        >
          <input
            // biome-ignore lint/a11y/noAutofocus: the button that was just pressed asked for this field.
            autoFocus
            aria-label={isEdit ? "New value" : "Reason"}
            placeholder={isEdit ? "The new value: text or JSON" : "Why (optional)"}
            required={isEdit}
            autoComplete="off"
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
          <button type="submit" className="button primary">
            Send
          </button>
        </form>
      )}
      {refusal && (
        <p role="alert" className="cards-notice" data-tone="error">
          {refusal}
        </p>
      )}
    </>
  );
}

function Sent({ override }: { override: ResultOf<typeof Fields> }) {
  const { kind, status, sentAt, expiresAt, target, note, value, result, before, after } = override;
  const { word, tone, reached } = STANDINGS[status];
  const waiting = expiresAt
    ? `It waits until ${formatMoment(fromIso(expiresAt))}.`
    : "It is in force already.";
  const now = after ?? (status === "DONE" ? value : null);
  return (
    <li data-tone={tone}>
      <p className="overrides-head">
        <b>{NAMES[kind]}</b>
        <small>{formatMoment(fromIso(sentAt))}</small>
        <span className="overrides-steps" aria-hidden>
          {[1, 2, 3].map((step) => (
            <i key={step} data-reached={step <= reached} />
          ))}
        </span>
        <strong>{word}</strong>
      </p>
      {(target || note) && (
        <p className="cards-quiet">{[target, note && `“${note}”`].filter(Boolean).join(" ")}</p>
      )}
      {value !== null && status !== "DONE" && <p className="cards-quiet">To: {shown(value)}</p>}
      {status === "SENT" && <p className="cards-quiet">{waiting}</p>}
      {result && <p>{result}</p>}
      {(before !== null || now !== null) && (
        <p className="overrides-change">
          {before !== null && <del>{shown(before)}</del>}
          {now !== null && <ins>{shown(now)}</ins>}
        </p>
      )}
    </li>
  );
}
