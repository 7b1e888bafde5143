import { Store } from "../shell/store";

/** The traces of the night that the reef plays, if it plays one. */
export const replaying = new Store<readonly string[] | null>(null);
