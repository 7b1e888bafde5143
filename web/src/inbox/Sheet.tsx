import type { ReactNode } from "react";
import { useArrival } from "../plain/arrival";
import { IconButton } from "../plain/Icon";
import { Exact } from "./ExactText";
import { openTrust } from "./links";
import type { Pair } from "./readings";
import { formatScore, TIER_NAMES } from "./words";

interface Props {
  label: string;
  about: { agent: string; action: string } | null | undefined;
  badge?: ReactNode;
  busy?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** What is open, beside its list. */
export function Sheet({ label, about, badge, busy, onClose, children }: Props) {
  return (
    <section
      className="panel inbox-sheet"
      aria-label={label}
      aria-busy={busy}
      ref={useArrival()}
      tabIndex={-1}
    >
      <header className="panel-head">
        <h2>{about ? <Names {...about} /> : label}</h2>
        {badge}
        <IconButton icon="close" label="Back to the list" onClick={onClose} />
      </header>
      {children}
    </section>
  );
}

export function Names({ agent, action }: { agent: string; action: string }) {
  return (
    <>
      <Exact text={action} />{" "}
      <span className="inbox-agent">
        for <Exact text={agent} />
      </span>
    </>
  );
}

export function TrustLink({ pair }: { pair: Pair }) {
  return (
    <button type="button" className="plain-link" title="Open the Trust page" onClick={() => openTrust(pair)}>
      {pair.tier} {TIER_NAMES[pair.tier]} · score {formatScore(pair.score)}
    </button>
  );
}
