import { useState } from "react";
import { useAnswer } from "../api/answers";
import { graphql } from "../api/graphql";
import { Dialog, Field, Opener } from "../memory/Dialog";
import { useStore } from "../shell/store";
import { formatDollars } from "../usage/figures";
import type { Persona } from "./readings";
import { useSpoken } from "./spoken";
import { narrating, speakingReplies } from "./switches";
import { canSpeak, hush } from "./voice/speaking";

const StatusQuery = graphql("query TalkStatus { talk { model spentUsd budgetUsd } }");

const SetPersona = graphql(`mutation TalkSetPersona($input: SetPersonaInput!) {
  receipt: setPersona(input: $input) { errors { message } }
}`);

const MANNERS: Record<Persona["manner"], string> = {
  ADAPTIVE: "Adaptive: it follows you",
  DIRECT: "Direct: it comes to the point",
  NURTURING: "Nurturing: it puts the person first",
  ANALYTICAL: "Analytical: it lays out the evidence",
};

export function Status() {
  const talk = useAnswer(StatusQuery, {}, useSpoken()).data?.talk;
  if (!talk?.model)
    return <p className="plain-note">{talk ? "No language model is switched on" : "\u00a0"}</p>;
  const spent = Number(talk.spentUsd) >= Number(talk.budgetUsd);
  return (
    <p className="plain-note">
      {talk.model} ·{" "}
      <span className={spent ? "plain-failed" : undefined}>
        {formatDollars(talk.spentUsd)} of {formatDollars(talk.budgetUsd)} today
      </span>
    </p>
  );
}

export function Settings({ persona, owner }: { persona: Persona | undefined; owner: boolean }) {
  const on = useStore(narrating);
  return (
    <>
      <button
        type="button"
        aria-pressed={on}
        title="A line that says what is happening"
        onClick={() => narrating.set(!on)}
      >
        Narrate
      </button>
      {canSpeak && <Speak />}
      {owner && persona && (
        <Opener label="Persona" className="">
          {(close) => <PersonaDialog persona={persona} onClose={close} />}
        </Opener>
      )}
    </>
  );
}

function Speak() {
  const on = useStore(speakingReplies);
  const turn = () => {
    if (on) hush();
    speakingReplies.set(!on);
  };
  return (
    <button type="button" aria-pressed={on} title="Have this browser speak the replies" onClick={turn}>
      Speak
    </button>
  );
}

function PersonaDialog({ persona, onClose }: { persona: Persona; onClose: () => void }) {
  const [changes, setChanges] = useState<Partial<Persona>>({});
  const { name, manner, soul } = { ...persona, ...changes };
  const change = (more: Partial<Persona>) => setChanges({ ...changes, ...more });
  return (
    <Dialog title="The assistant" verb="Save" onSubmit={(run) => run(SetPersona, changes)} onClose={onClose}>
      <Field label="Name" value={name} onChange={(name) => change({ name })} />
      <label className="memory-field">
        Manner
        <select value={manner} onChange={(event) => change({ manner: event.target.value as typeof manner })}>
          {Object.entries(MANNERS).map(([value, words]) => (
            <option key={value} value={value}>
              {words}
            </option>
          ))}
        </select>
      </label>
      <label className="memory-field">
        Soul.md
        <textarea rows={12} value={soul} onChange={(event) => change({ soul: event.target.value })} />
      </label>
      <p className="plain-note">
        A model is given the Soul.md with every step. An empty field brings the default back.
      </p>
    </Dialog>
  );
}
