import { type KeyboardEvent, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { Access } from "../access/SignedIn";
import { ask, useAnswer, useConnection } from "../api/answers";
import { graphql } from "../api/graphql";
import { IconButton } from "../plain/Icon";
import { useKept } from "../plain/kept";
import { drift, go } from "../shell/navigation";
import { useStore } from "../shell/store";
import { About } from "./About";
import { Avatar } from "./avatar/Avatar";
import { Composer } from "./Composer";
import { Conversation } from "./Conversation";
import { callsOf, exchangesOf } from "./exchanges";
import { Following } from "./Following";
import { StayContext } from "./Lead";
import { Questions } from "./Questions";
import { type Draft, LivePersona, LiveThread } from "./readings";
import { Settings, Status } from "./Settings";
import { useSaying } from "./saying";
import { freshName, pinOf } from "./subject";
import { summons } from "./summoning";
import { Threads } from "./Threads";
import { conversation, useSubject } from "./useSubject";
import { hush, speech } from "./voice/speaking";
import "./talk.css";

const Interrupt = graphql("mutation TalkInterrupt($thread: ID!) { interrupt(thread: $thread) { position } }");

export default function Panel({ viewer, talk }: Pick<Access, "viewer"> & { talk: string }) {
  const connection = useConnection();
  const { subject, pointed } = useSubject(talk);
  const [, setOrdinary] = useKept(conversation);
  const persona = useAnswer(LivePersona, {}).data?.mind.persona;
  const name = persona?.name ?? "Assistant";
  const answer = useAnswer(LiveThread, subject);
  const identity = JSON.stringify(subject);
  const shown = answer.data?.mind.thread;
  // Being held to the thread in view is no reason to take it off the screen.
  const thread = !answer.busy || shown?.id === subject.thread ? shown : undefined;
  const about = subject.about ?? thread?.about ?? [];
  const stay = useMemo(() => (thread ? { talk: pinOf(thread.id) } : null), [thread]);

  const { send, sent, refusal } = useSaying(subject, thread);
  const [draft, setDraft] = useState<Draft>();
  const exchanges = exchangesOf(thread?.turns ?? [], sent, draft);
  const writing = exchanges.some((each) => each.writing);
  const speaking = useStore(speech) === "speaking";
  useEffect(() => hush, []);
  const [listing, setListing] = useState<string>();
  const { field, close } = useKeyboard();
  const type = () => field.current?.focus();

  const say = (text: string) => {
    setListing(undefined);
    // The address then finds it again.
    if (subject.thread) drift({ talk: pinOf(subject.thread) });
    void send(text);
    type();
  };
  const open = (thread: string, ordinary: boolean) => {
    if (ordinary) setOrdinary(thread);
    setListing(undefined);
    go({ talk: pinOf(thread) });
    type();
  };
  const stop = () => {
    hush();
    if (thread && writing) void ask(connection, Interrupt, { thread: thread.id });
    type();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Escape" || event.nativeEvent.isComposing) return;
    if (!(event.target as Element).closest("dialog")) close();
  };

  return (
    <aside className="talk" aria-label="Talk" tabIndex={-1} data-unsent onKeyDown={onKeyDown}>
      <header className="talk-head">
        <Avatar name={name} writing={writing} calls={callsOf(exchanges.at(-1))} />
        <div>
          <h2 className="clip">{name}</h2>
          <Status />
        </div>
        <IconButton icon="close" label="Close the talk" onClick={close} />
        <div className="talk-tools">
          <button
            type="button"
            aria-pressed={listing === identity}
            onClick={() => setListing(listing === identity ? undefined : identity)}
          >
            Threads
          </button>
          <button type="button" onClick={() => open(freshName(), true)}>
            New conversation
          </button>
          <Settings persona={persona} owner={viewer.role === "OWNER"} />
        </div>
      </header>
      {thread && <Following key={thread.id} thread={thread.id} onDraft={setDraft} />}
      <StayContext value={stay}>
        <About about={about} pointed={thread ? pointed : about} />
        {listing === identity ? (
          <div className="talk-scroll">
            <Threads onOpen={open} />
          </div>
        ) : (
          <Conversation thread={thread} exchanges={exchanges} busy={answer.busy} viewer={viewer}>
            <Questions about={about} onAsk={say} onBegun={type} />
            {about.length === 0 && <Threads onOpen={open} quiet />}
          </Conversation>
        )}
      </StayContext>
      <Composer
        field={field}
        name={name}
        about={about}
        refusal={refusal}
        onSay={say}
        onStop={writing || speaking ? stop : undefined}
      />
    </aside>
  );
}

/** Takes the keyboard when summoned, and gives it back on closing. */
function useKeyboard() {
  const field = useRef<HTMLTextAreaElement>(null);
  const opener = useRef<Element | null>(null);
  const due = useStore(summons);
  // Before the next key can be pressed, which would be lost otherwise.
  useLayoutEffect(() => {
    if (!due) return;
    opener.current = due.from;
    field.current?.focus();
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
    summons.set(null);
  }, [due]);
  const close = () => {
    go({ talk: null });
    if (opener.current instanceof HTMLElement) opener.current.focus();
  };
  return { field, close };
}
