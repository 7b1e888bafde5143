import { keep, place } from "../shell/navigation";
import { Store } from "../shell/store";
import { following, type Scope } from "./scope";

/** Null until the person drills: the day in view is shown then, or the day of the latest activity. */
export const drilled = new Store<Scope | null>(history.state?.scope ?? null);

export function drill(scope: Scope | null): void {
  if (scope === drilled.get()) return;
  drilled.set(scope);
  keep({ scope });
}

let before = place.get();

place.subscribe(() => {
  const [{ at, workspace }, was, scope] = [place.get(), before, drilled.get()];
  before = place.get();
  if (workspace !== was.workspace) drill(null);
  else if (scope && at !== was.at) drill(at === null ? null : following(scope, at));
});

// Added after navigation's own listener, so that it has the last word.
addEventListener("popstate", ({ state }) => drill(state?.scope ?? null));
