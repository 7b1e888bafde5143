import { type ReactNode, useEffect, useRef, useState } from "react";
import { type Answer, useAnswer } from "../api/answers";
import { graphql } from "../api/graphql";
import { Opener } from "../memory/Dialog";
import { IconButton } from "../plain/Icon";
import { circumstances } from "./saying";
import { Tree } from "./Tree";
import "./bundle.css";

const Before = graphql(`query TalkBundle($about: [String!], $at: DateTime, $screen: String) {
  contextBundle(about: $about, at: $at, screen: $screen)
}`);

const OfTurn = graphql(`query TalkTurnBundle($thread: ID!, $before: BigInt!) {
  mind { thread(id: $thread) { turns(first: 1, before: $before) { bundle } } }
}`);

export function BundleBefore({ about }: { about: string[] }) {
  return (
    <Opener label="See the context" className="plain-link">
      {(close) => <Coming about={about} onClose={close} />}
    </Opener>
  );
}

export function BundleOfTurn(props: { thread: string; position: number }) {
  return (
    <Opener label="Context" className="talk-link">
      {(close) => <Past {...props} onClose={close} />}
    </Opener>
  );
}

function Coming({ about, onClose }: { about: string[]; onClose: () => void }) {
  const [variables] = useState(() => circumstances(about));
  const answer = useAnswer(Before, variables);
  return (
    <Sheet answer={answer} bundle={answer.data?.contextBundle} onClose={onClose}>
      What a question would be told now. Its words may add to it.
    </Sheet>
  );
}

function Past({ thread, position, onClose }: { thread: string; position: number; onClose: () => void }) {
  const answer = useAnswer(OfTurn, { thread, before: position + 1 });
  return (
    <Sheet answer={answer} bundle={answer.data?.mind.thread.turns[0]?.bundle} onClose={onClose}>
      What this question was answered from.
    </Sheet>
  );
}

interface Props {
  answer: Answer<unknown>;
  bundle: unknown;
  onClose: () => void;
  children: ReactNode;
}

function Sheet({ answer: { busy, problems }, bundle, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [raw, setRaw] = useState(false);
  useEffect(() => dialog.current?.showModal(), []);
  const absence = busy
    ? "Loading…"
    : (problems[0]?.message ?? "Some of it is erased, or this token may not read it.");
  return (
    <dialog className="talk-bundle" ref={dialog} aria-label="Context bundle" closedby="any" onClose={onClose}>
      <header>
        <div>
          <h2>Context bundle</h2>
          <p className="plain-note">{children}</p>
        </div>
        <button type="button" className="button" aria-pressed={raw} onClick={() => setRaw(!raw)}>
          JSON
        </button>
        <IconButton icon="close" label="Close the bundle" onClick={() => dialog.current?.close()} />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <section aria-label="Its contents" aria-busy={busy} tabIndex={0}>
        {bundle == null ? (
          <p className="plain-note">{absence}</p>
        ) : raw ? (
          <pre>{JSON.stringify(bundle, null, 2)}</pre>
        ) : (
          <Tree value={bundle} />
        )}
      </section>
    </dialog>
  );
}
