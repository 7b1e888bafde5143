import { go, place } from "./navigation";
import { keyOf, type Selected } from "./selected";

const MOST = 12;

/** What a click does. With Shift it adds to the selection, or takes out what is in it. */
export function select(chosen: Selected, { shiftKey = false }: { shiftKey?: boolean } = {}): void {
  const { selection } = place.get();
  if (!shiftKey) go({ selection: [chosen] });
  else if (isSelected(selection, chosen)) deselect(chosen);
  else go({ selection: [...selection, chosen].slice(-MOST) });
}

export function deselect(chosen: Selected): void {
  go({ selection: place.get().selection.filter((each) => keyOf(each) !== keyOf(chosen)) });
}

export function isSelected(selection: readonly Selected[], candidate: Selected): boolean {
  return selection.some((each) => keyOf(each) === keyOf(candidate));
}
