import type { ReactNode } from "react";
import { go, place } from "../shell/navigation";
import { readPlace, writePlace } from "../shell/place";
import { useStore } from "../shell/store";

interface Props {
  /** The query of an address. The workspace and the instant in view are kept. */
  to: string;
  className?: string;
  children: ReactNode;
}

export function PageLink({ to, className, children }: Props) {
  const { workspace, at } = useStore(place);
  const target = { ...readPlace(to), workspace, at };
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
