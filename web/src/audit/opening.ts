import { Kept, useKept } from "../plain/kept";
import { go } from "../shell/navigation";

const openEventChoice = new Kept<number | null>(null);

export const useOpenEvent = () => useKept(openEventChoice);

/** For other pages: leads to an event in the audit trail. */
export function useShowEvent(): (position: number) => void {
  const [, open] = useOpenEvent();
  return (position) => {
    open(position);
    go({ view: "audit" });
  };
}
