import { useState } from "react";
import { useAnswer } from "../api/answers";
import { useCommander, useRevision } from "../memory/asking";
import { Dialog, Opener, Option, Refusal } from "../memory/Dialog";
import { Wording } from "./parts";
import { AgentsQuery, GiveFeedback, Meditate, MeditatingQuery } from "./reading";
import { when } from "./words";

const ASSISTANT = "mindscape.assistant";

/** How meditation stands in the present, and what an owner can ask of it. */
export function Practice({ governs, onAsked }: { governs: boolean; onAsked: () => void }) {
  const { data } = useAnswer(MeditatingQuery, {}, useRevision());
  const { run, busy, refusal } = useCommander();
  const [thanked, setThanked] = useState("");
  if (!data) return null;
  const { requested, running, paused, secondsLeft, nextAt } = data.meditating;
  const [last] = data.mind.meditations;
  const lines =
    running || (requested && !paused)
      ? [running ? "Meditating…" : "A meditation is about to begin…"]
      : [
          last?.ending === "QUIET" && `Nothing was new at ${when(last.startedAt)}.`,
          paused && "An override has paused it.",
          secondsLeft === 0 && "Today's 90 minutes are spent.",
          nextAt && `The next is due at ${when(nextAt)}.`,
        ];
  return (
    <div className="meditation-practice">
      <p className="plain-note" role="status">
        {[thanked && `Your feedback on ${thanked} is noted.`, ...lines].filter(Boolean).join(" ")}
      </p>
      {governs && (
        <div className="meditation-buttons">
          <button
            type="button"
            className="button"
            disabled={busy || requested || running || paused}
            onClick={async () => {
              setThanked("");
              if (await run(Meditate, undefined)) onAsked();
            }}
          >
            Meditate now
          </button>
          <Opener label="Give feedback">
            {(close) => <Feedback onGiven={setThanked} onClose={close} />}
          </Opener>
          <Refusal text={refusal} />
        </div>
      )}
    </div>
  );
}

function Feedback({ onGiven, onClose }: { onGiven: (label: string) => void; onClose: () => void }) {
  const organisms = useAnswer(AgentsQuery, {}).data?.mind.organisms ?? [];
  const agents = [
    ...organisms
      .filter(({ id }) => !id.startsWith("mindscape."))
      .sort((a, b) => a.label.localeCompare(b.label)),
    { id: ASSISTANT, label: "Mindscape's assistant" },
  ];
  const [agent, setAgent] = useState("");
  const [helpful, setHelpful] = useState<boolean | null>(null);
  const [text, setText] = useState("");
  return (
    <Dialog
      title="Give feedback"
      verb="Send"
      ready={agent !== "" && helpful !== null}
      onClose={onClose}
      onSubmit={async (send) => {
        const receipt = await send(GiveFeedback, {
          agent,
          helpful: helpful === true,
          text: text.trim() || null,
        });
        if (receipt) onGiven(agents.find(({ id }) => id === agent)?.label ?? agent);
        return receipt;
      }}
    >
      <label className="memory-field meditation-wording">
        Agent
        <select value={agent} onChange={(event) => setAgent(event.target.value)}>
          <option value="">Choose one</option>
          {agents.map(({ id, label }) => (
            <option key={id} value={id}>
              {label}
            </option>
          ))}
        </select>
      </label>
      <div className="memory-two-columns">
        {[true, false].map((well) => (
          <Option
            key={String(well)}
            group="helpful"
            checked={helpful === well}
            onChange={() => setHelpful(well)}
          >
            It did {well ? "well" : "badly"}
          </Option>
        ))}
      </div>
      <Wording label="Why" value={text} onChange={setText} />
      <p className="plain-note">
        Your word weighs three times as much as the log. A complaint that recurs becomes a lesson.
      </p>
    </Dialog>
  );
}
