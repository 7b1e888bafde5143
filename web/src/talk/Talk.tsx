import { lazy, Suspense } from "react";
import type { Access } from "../access/SignedIn";
import { useKept } from "../plain/kept";
import { useKey } from "../shell/keys";
import { useStore } from "../shell/store";
import { summon, summons, typed } from "./summoning";
import { narrating } from "./switches";

const Panel = lazy(() => import("./Panel"));
const Line = lazy(() => import("./Narration"));

export function TalkButton() {
  useKey("t", () => summon());
  return (
    <button type="button" title="Ask about the selection, or just talk (T)" onClick={() => summon()}>
      Talk
    </button>
  );
}

export function Talk(props: Pick<Access, "viewer"> & { talk: string }) {
  return (
    <Suspense fallback={<TypeAhead />}>
      <Panel {...props} />
    </Suspense>
  );
}

/** Takes what is typed while the panel loads. The page would take it for keys, and Y approves an action. */
function TypeAhead() {
  const [text, setText] = useKept(typed);
  return (
    <input
      className="unseen"
      aria-label="Loading"
      ref={(field) => void (summons.get() && field?.focus({ preventScroll: true }))}
      value={text}
      onChange={(event) => setText(event.target.value)}
    />
  );
}

export function Narration() {
  return <Suspense>{useStore(narrating) && <Line />}</Suspense>;
}
