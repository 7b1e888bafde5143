import { Store } from "../shell/store";
import { fitsInHeader, takeToken } from "./token";

const KEY = "mindscape.token";

export const session = new Store<{ token: string | null; refused: boolean }>({ token: null, refused: false });

export function signIn(token: string): void {
  if (fitsInHeader(token)) keep(token, false);
  else keep(null, true);
}

export function signOut(): void {
  keep(null, false);
}

/** A late refusal of an earlier token must not end the session of a newer one. */
export function refuse(token: string): void {
  if (session.get().token === token) keep(null, true);
}

/** Signs in from the address or from storage, and follows later links and other tabs. */
export function resumeSession(): void {
  const fromStorage = () => session.set({ token: withStorage((it) => it.getItem(KEY)), refused: false });
  const fromAddress = () => {
    const { token, rest } = takeToken(location.href);
    if (rest !== location.href) history.replaceState(null, "", rest);
    if (token) signIn(token);
  };
  fromStorage();
  fromAddress();
  addEventListener("hashchange", fromAddress);
  addEventListener("storage", ({ key }) => {
    if (key === KEY || key === null) fromStorage();
  });
}

function keep(token: string | null, refused: boolean): void {
  withStorage((storage) => (token ? storage.setItem(KEY, token) : storage.removeItem(KEY)));
  session.set({ token, refused });
}

export function withStorage<T>(use: (storage: Storage) => T): T | null {
  try {
    return use(localStorage);
  } catch {
    // Where the browser forbids storage, the sign-in lasts as long as the tab.
    return null;
  }
}
