import type { ReactNode } from "react";
import { go, place } from "../shell/navigation";
import { readPlace, writePlace } from "../shell/place";
import { useStore } from "../shell/store";

interface Props {
  /** The query of an address. The workspace, the instant in view and the talk are kept. */
  to: string;
  className?: string;
  children: ReactNode;
}

export function PageLink({ to, className, children }: Props) {
  const { workspace, at, talk } = useStore(place);
  const target = { ...readPlace(to), workspace, at, talk };
  return (
    <a
      href={`/${writePlace(target)}`}
      className={className}
      onClick={(event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        go(target);
      }}
    >
      {children}
    </a>
  );
}
