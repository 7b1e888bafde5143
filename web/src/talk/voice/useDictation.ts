import { useEffect, useRef, useState } from "react";
import { requestFor, useConnection } from "../../api/answers";
import { graphql, type ResultOf } from "../../api/graphql";
import { typed } from "../summoning";
import { appended, faultOf, INSECURE, transcribe } from "./hearing";
import { hush } from "./speaking";

/** The server takes two minutes, and a timer may be late. */
export const LONGEST_SECONDS = 115;

const SpeechQuery = graphql("query TalkSpeech { speech { install } }");

type State =
  | { stage: "idle" | "opening" | "recording" | "working" | "heard" }
  | { stage: "failed"; problem: string; audio?: Blob | undefined };

export type Dictation = ReturnType<typeof useDictation>;

/** The words join what is typed. They are never sent by themselves. */
export function useDictation(onHeard: () => void) {
  const connection = useConnection();
  const [state, setState] = useState<State>({ stage: "idle" });
  const recorder = useRef<MediaRecorder>(null);
  // Whatever was begun under another number has been given up.
  const attempt = useRef(0);
  const fail = (problem: string, audio?: Blob) => setState({ stage: "failed", problem, audio });
  const finish = () => recorder.current?.stop();
  useEffect(
    () => () => {
      attempt.current++;
      recorder.current?.stop();
    },
    [],
  );

  async function send(audio: Blob): Promise<void> {
    const mine = attempt.current;
    setState({ stage: "working" });
    const heard = await transcribe(audio, connection.headers);
    if (mine !== attempt.current) return;
    if ("problem" in heard) return fail(heard.problem, heard.passing ? audio : undefined);
    const field = typed.storeFor(connection);
    field.set(appended(field.get(), heard.text));
    setState({ stage: "heard" });
    onHeard();
  }

  function record(stream: MediaStream, mine: number): void {
    const chunks: Blob[] = [];
    const taking = new MediaRecorder(stream);
    const limit = setTimeout(() => taking.stop(), LONGEST_SECONDS * 1000);
    taking.ondataavailable = ({ data }) => chunks.push(data);
    taking.onstop = () => {
      clearTimeout(limit);
      release(stream);
      if (mine === attempt.current) void send(new Blob(chunks, { type: chunks[0]?.type ?? "" }));
    };
    taking.start();
    recorder.current = taking;
    setState({ stage: "recording" });
  }

  async function begin(): Promise<void> {
    hush();
    if (!isSecureContext) return fail(INSECURE);
    const mine = ++attempt.current;
    setState({ stage: "opening" });
    // Nobody should speak for two minutes, only to learn that the server cannot listen.
    const { data } = await connection.query(requestFor(SpeechQuery, {}));
    if (mine !== attempt.current) return;
    const install = (data as ResultOf<typeof SpeechQuery> | null | undefined)?.speech.install;
    if (install) return fail(`This server cannot transcribe yet. Run \`${install}\` there, and restart it.`);
    let stream: MediaStream | undefined;
    try {
      stream = await navigator.mediaDevices.getUserMedia({ audio: true });
      if (mine === attempt.current) record(stream, mine);
      else release(stream);
    } catch (error) {
      if (stream) release(stream);
      if (mine === attempt.current) fail(faultOf(error as Error));
    }
  }

  function discard(): void {
    attempt.current++;
    finish();
    setState({ stage: "idle" });
  }

  return { state, begin, finish, discard, send };
}

function release(stream: MediaStream): void {
  for (const track of stream.getTracks()) track.stop();
}
