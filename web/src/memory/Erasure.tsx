import { useState } from "react";
import { useAnswer } from "../api/answers";
import { graphql, type ResultOf, type VariablesOf } from "../api/graphql";
import { Facts } from "../plain/Facts";
import { formatCount } from "../usage/figures";
import { useVisit } from "./asking";
import { Erase } from "./commands";
import { Dialog, Field, Option, Refusal } from "./Dialog";

const PreviewQuery = graphql(`query ErasurePreview($input: EraseInput!, $wanted: Boolean!) {
  erasurePreview(input: $input, samples: 5) @include(if: $wanted) {
    messages observations others
    samples { position topic text }
  }
}`);

type Input = VariablesOf<typeof PreviewQuery>["input"];
type Preview = NonNullable<ResultOf<typeof PreviewQuery>["erasurePreview"]>;

interface Props {
  title: string;
  /** What may be erased, by its description. The owner fills in a `text` that is empty. */
  choices: Record<string, Input>;
  onErased?: (input: Input) => void;
  onClose: () => void;
}

export function Erasure({ title, choices, onErased, onClose }: Props) {
  const { scope } = useVisit();
  const labels = Object.keys(choices);
  const [label, setLabel] = useState(labels[0] ?? "");
  const [text, setText] = useState("");
  const [confirmation, setConfirmation] = useState("");
  const choice = choices[label] ?? {};
  const byText = choice.text === "";
  const input = byText ? { ...choice, text } : choice;
  const wanted = !byText || text.trim() !== "";
  const { data, busy, problems } = useAnswer(PreviewQuery, { input, wanted });
  // Only what has been previewed can be erased.
  const preview = busy ? undefined : data?.erasurePreview;
  const wholeScope = Object.keys(choice).join() === "scope";
  const anything = !!preview && preview.messages + preview.observations + preview.others > 0;
  return (
    <Dialog
      title={title}
      verb="Erase for good"
      final
      ready={anything && (!wholeScope || confirmation === scope)}
      onClose={onClose}
      onSubmit={async (run) => {
        const receipt = await run(Erase, input);
        if (receipt) onErased?.(input);
        return receipt;
      }}
    >
      {labels.length === 1 ? (
        <p>{label}</p>
      ) : (
        <div role="radiogroup" aria-label="What to erase">
          {labels.map((each) => (
            <Option key={each} group="erase" checked={each === label} onChange={() => setLabel(each)}>
              {each}
            </Option>
          ))}
        </div>
      )}
      {byText && <Field label="Text to erase" value={text} onChange={setText} />}
      {wanted && (
        <section className="memory-preview" aria-label="What would go" aria-busy={busy}>
          {preview ? <Doomed {...preview} /> : busy && <p className="plain-note">Looking…</p>}
          <Refusal text={busy ? "" : problems.map(({ message }) => message).join(" ")} />
        </section>
      )}
      <p className="plain-note">
        The text goes at every instant, with all that came from it. This cannot be undone. Backups keep it
        until they rotate.
      </p>
      {wholeScope && (
        <Field label={`Type “${scope}” to confirm`} value={confirmation} onChange={setConfirmation} />
      )}
    </Dialog>
  );
}

function Doomed({ messages, observations, others, samples }: Preview) {
  return (
    <>
      <Facts
        className="memory-figures"
        facts={{
          Messages: formatCount(messages),
          "Spans and notes": formatCount(observations),
          "Derived events": formatCount(others),
        }}
      />
      <ul>
        {samples.map(
          ({ position, text }) =>
            text && (
              <li key={position} className="memory-quotation">
                {text}
              </li>
            ),
        )}
      </ul>
    </>
  );
}
