import { useState } from "react";
import { graphql } from "../api/graphql";
import { Dialog, Field, Opener } from "../memory/Dialog";
import { Unanswered } from "../plain/Empty";
import { Command } from "../shell/Command";
import { formatDuration, formatMoment, fromIso } from "../time/instant";
import { formatCount } from "../usage/figures";
import { Card, Problem, Tag, TraceLink, type Visit } from "./parts";
import { type Recording, RecordingsQuery, useNow } from "./reading";
import { commandFor, type Standing } from "./words";

const [FIRST, MOST] = [10, 100];

const STATES: Record<Recording["state"], Standing> = {
  WAITING: ["Waiting", "waiting"],
  TRANSCRIBING: ["Transcribing", "good"],
  DONE: ["Done", "quiet"],
  FAILED: ["Failed", "bad"],
};

const NameSpeaker = graphql(`mutation SensesNameSpeaker($input: NameSpeakerInput!) {
  receipt: nameSpeaker(input: $input) { errors { message } }
}`);

export function Recordings({ workspace, live }: Visit) {
  const [first, setFirst] = useState(FIRST);
  const asked = useNow(RecordingsQuery, { first });
  const { speech, recordings } = asked.data ?? {};
  // The recordings of one conversation have the same speakers, who stand below the newest.
  const leads = (one: Recording) =>
    one === recordings?.find((it) => it.scope === one.scope && it.conversation === one.conversation);
  return (
    <Card title="Recordings" busy={asked.busy}>
      <Unanswered asked={asked} what="recordings" />
      {recordings?.length === 0 && (
        <p className="senses-quiet">
          Speech is written down on your own server, and remembered with who said it. The audio is then
          deleted.
        </p>
      )}
      {speech?.install && (
        <Command title="Install speech on the server, and restart it" text={speech.install} />
      )}
      {recordings?.length === 0 && (
        <Command title="Import a wav, mp3, m4a or ogg file" text={commandFor("import talk.m4a", workspace)} />
      )}
      <ul className="senses-list">
        {recordings?.map((it) => (
          <RecordingRow key={it.id} recording={it} speakers={leads(it) ? it.speakers : []} live={live} />
        ))}
      </ul>
      {recordings?.length === FIRST && first === FIRST && (
        <button type="button" className="button" onClick={() => setFirst(MOST)}>
          Show older ones
        </button>
      )}
    </Card>
  );
}

function RecordingRow(props: Pick<Recording, "speakers"> & { recording: Recording; live: boolean }) {
  const { name, scope, conversation, receivedAt, state, progress, seconds, messages } = props.recording;
  const facts = [
    formatMoment(fromIso(receivedAt)),
    seconds && formatDuration(seconds * 1000),
    state === "TRANSCRIBING" && `${Math.floor(progress * 100)}%`,
    messages > 0 ? formatCount(messages, "message") : state === "DONE" && "no words were heard",
  ];
  return (
    <li>
      <div className="senses-line">
        <h3>{name ?? conversation}</h3>
        <Tag standing={STATES[state]} />
      </div>
      {state === "TRANSCRIBING" && <progress aria-label="Transcribed" value={progress} />}
      <p className="plain-note">
        {facts.filter(Boolean).join(" · ")}{" "}
        {state !== "WAITING" && <TraceLink trace={props.recording.traceId}>Trace</TraceLink>}
      </p>
      <Problem text={props.recording.problem} />
      {props.speakers.map(({ name: speaker, messages, sample }) => (
        <div key={speaker} className="senses-line senses-speaker">
          <p>
            <b>{speaker}</b> <span className="plain-note">{formatCount(messages, "message")}</span>{" "}
            {sample && <q>{sample}</q>}
          </p>
          {props.live && (
            <Opener label={`Rename ${speaker}`} className="button clip">
              {(close) => <Naming {...{ scope, conversation, speaker }} onClose={close} />}
            </Opener>
          )}
        </div>
      ))}
    </li>
  );
}

function Naming({
  onClose,
  ...who
}: Record<"scope" | "conversation" | "speaker", string> & { onClose: () => void }) {
  const [name, setName] = useState("");
  return (
    <Dialog
      title={`Who is ${who.speaker}?`}
      verb="Name"
      ready={name.trim() !== ""}
      onSubmit={(run) => run(NameSpeaker, { ...who, name: name.trim() })}
      onClose={onClose}
    >
      <Field label="Name" value={name} onChange={setName} />
      <p className="plain-note">
        Their earlier and later messages in “{who.conversation}” get the name. Two speakers with one name
        become one.
      </p>
    </Dialog>
  );
}
