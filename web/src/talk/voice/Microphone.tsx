import { useEffect, useState } from "react";
import { Quoting } from "../../plain/Quoting";
import { type Dictation, LONGEST_SECONDS } from "./useDictation";
import "./voice.css";

const WORDS = {
  idle: "",
  failed: "",
  opening: "Waiting for the microphone…",
  recording: "Recording",
  working: "Writing your words down…",
  heard: "Check the words, and then send them.",
};

export function Microphone({ dictation: { state, begin, finish } }: { dictation: Dictation }) {
  const recording = state.stage === "recording";
  const busy = state.stage === "opening" || state.stage === "working";
  const label = recording ? "Finish dictating" : "Dictate";
  return (
    <button
      type="button"
      className="button talk-microphone"
      aria-label={label}
      title={label}
      data-stage={state.stage}
      // A disabled button would drop the focus, and the next key would go to the page.
      aria-disabled={busy}
      onClick={() => busy || (recording ? finish() : begin())}
    >
      <svg className="plain-icon" viewBox="0 0 16 16" aria-hidden>
        <path
          d={
            recording
              ? "M4.5 4.5h7v7h-7z"
              : "M6 3.5a2 2 0 0 1 4 0v4a2 2 0 0 1-4 0zM3.5 7.5a4.5 4.5 0 0 0 9 0M8 12v2.5"
          }
        />
      </svg>
    </button>
  );
}

export function Hearing({ dictation, onLeft }: { dictation: Dictation; onLeft: () => void }) {
  const { state, send, discard } = dictation;
  const underWay = ["opening", "recording", "working"].includes(state.stage);
  const audio = state.stage === "failed" && state.audio;
  const link = (label: string, act: () => void) => (
    <button
      type="button"
      className="plain-link"
      onClick={() => {
        act();
        onLeft();
      }}
    >
      {label}
    </button>
  );
  return (
    <>
      {state.stage === "failed" && (
        <p role="alert" className="talk-refusal">
          <Quoting text={state.problem} /> {audio && link("Send the recording again", () => send(audio))}
        </p>
      )}
      <p className={WORDS[state.stage] ? "talk-hearing" : "unseen"} data-stage={state.stage}>
        <span aria-live="polite">{WORDS[state.stage]}</span>
        {state.stage === "recording" && <Elapsed />}
        {underWay && link("Discard", discard)}
      </p>
    </>
  );
}

function Elapsed() {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const began = performance.now();
    const timer = setInterval(() => setSeconds(Math.round((performance.now() - began) / 1000)), 1000);
    return () => clearInterval(timer);
  }, []);
  return (
    <span role="timer">
      {seconds} s of {LONGEST_SECONDS}
    </span>
  );
}
