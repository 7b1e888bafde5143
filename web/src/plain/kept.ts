import { useConnection } from "../api/answers";
import type { Connection } from "../api/connection";
import { Store, useStore } from "../shell/store";

/** A choice that outlasts its page, so that coming back finds it as it was left. Each workspace has its own. */
export class Kept<T> {
  private readonly stores = new WeakMap<Connection, Store<T>>();

  constructor(private readonly initial: T) {}

  storeFor(connection: Connection): Store<T> {
    const store = this.stores.get(connection) ?? new Store(this.initial);
    this.stores.set(connection, store);
    return store;
  }
}

export function useKept<T>(kept: Kept<T>): [T, (value: T) => void] {
  const store = kept.storeFor(useConnection());
  return [useStore(store), (value) => store.set(value)];
}
