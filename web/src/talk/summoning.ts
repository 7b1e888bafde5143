import { Kept } from "../plain/kept";
import { go } from "../shell/navigation";
import { Store } from "../shell/store";

/** As the address's `talk`: the panel is about whatever is selected or open. */
export const FOLLOWING = "open";

export const typed = new Kept("");

/** Whether the keyboard is due in the panel, and from where. A reload opens the panel without taking it. */
export const summons = new Store<{ from: Element | null } | null>(null);

export function summon(talk = FOLLOWING): void {
  summons.set({ from: document.activeElement });
  go({ talk });
}
