import { lazy, Suspense, useState } from "react";
import type { Access } from "../access/SignedIn";
import { useMind } from "../api/answers";
import { graphql } from "../api/graphql";
import { Icon, IconButton } from "../plain/Icon";
import { usePaced } from "../plain/paced";
import { place } from "../shell/navigation";
import { useStore } from "../shell/store";
import { replaying } from "./replaying";
import "../plain/plain.css";
import "./slept.css";

const Week = lazy(() => import("./Week"));
const Replay = lazy(() => import("./Replay"));

const LATEST = {
  live: graphql("subscription Slept { mind { dreams(days: 1) { day summary narrative } } }"),
  past: graphql(
    "query SleptAt($at: DateTime) { mind(at: $at) { dreams(days: 1) { day summary narrative } } }",
  ),
};

/** The diary's latest entry, above the water. Once put away, it stays so until there is a later one. */
export function Slept({ viewer }: Pick<Access, "viewer">) {
  const key = `mindscape.slept.${viewer.workspace}`;
  const [away, setAway] = useState(() => localStorage.getItem(key) ?? "");
  const [open, setOpen] = useState(false);
  const traces = useStore(replaying);
  const dream = useMind(LATEST, {}, usePaced(useStore(place).at, 700)).data?.dreams[0];
  if (traces)
    return (
      <Suspense fallback={<div className="slept" />}>
        <Replay traces={traces} />
      </Suspense>
    );
  if (!dream || dream.day <= away) return null;
  const putAway = () => {
    localStorage.setItem(key, dream.day);
    setAway(dream.day);
  };
  return (
    <section className="slept" aria-label="While you slept">
      <button type="button" className="slept-line" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name="moon" />
        <b>While you slept</b>
        <span>{dream.narrative ?? dream.summary}</span>
        <Icon name="fold" />
      </button>
      <IconButton icon="close" label="Put away until the next night" onClick={putAway} />
      <Suspense>{open && <Week viewer={viewer} />}</Suspense>
    </section>
  );
}
