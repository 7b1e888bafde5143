import { createContext, type ReactNode, useContext } from "react";
import type { Place } from "../shell/place";
import { useLead } from "./leads";

/** The address's `talk` that keeps the thread in view while a link is followed. */
export const StayContext = createContext<Pick<Place, "talk"> | null>(null);

export function Lead({ to, also, children }: { to: string; also?: Partial<Place>; children: ReactNode }) {
  const stay = useContext(StayContext);
  return (
    <a className="talk-link" {...useLead()(to, { ...stay, ...also })}>
      {children}
    </a>
  );
}
