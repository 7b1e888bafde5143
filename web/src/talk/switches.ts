import { withStorage } from "../access/session";
import { Store } from "../shell/store";

/** A choice that this browser remembers. */
function remembered(name: string, usual: boolean): Store<boolean> {
  const key = `mindscape.${name}`;
  const store = new Store((withStorage((it) => it.getItem(key)) ?? `${usual}`) === "true");
  store.subscribe(() => withStorage((it) => it.setItem(key, `${store.get()}`)));
  return store;
}

export const narrating = remembered("narration", false);
export const speakingReplies = remembered("voice", false);
export const sharingScreen = remembered("screen", true);
