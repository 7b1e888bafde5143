import { Store, useStore } from "../shell/store";

/** Counts this page's turns, each once a query can see it. */
export const spoken = new Store(0);

export const useSpoken = (): string => String(useStore(spoken));
