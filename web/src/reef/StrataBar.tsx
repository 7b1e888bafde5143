import { useEffect, useMemo } from "react";
import { useAnswer } from "../api/answers";
import { ALL_TIERS, nameTier, total } from "../memory/kinds";
import { ScopeChoice, useScopes } from "../memory/scope";
import { usePaced } from "../plain/paced";
import { go } from "../shell/navigation";
import { type Instant, toIso } from "../time/instant";
import { formatCount } from "../usage/figures";
import { type Deposits, StrataQuery } from "./readings";

interface Props {
  at: Instant | null;
  revision: string;
  onRead: (deposits: Deposits | null) => void;
}

/** The foot of the strata. It reads them for as long as they are shown. */
export default function StrataBar({ at, revision, onRead }: Props) {
  const { scope, names } = useScopes(usePaced(revision, 5000));
  return (
    <section className="reef-strata" aria-label="Strata" aria-busy={scope === undefined}>
      {scope !== undefined && (
        <>
          <Tally key={scope} scope={scope} at={at} revision={revision} onRead={onRead} />
          <ScopeChoice scope={scope} names={names} />
        </>
      )}
      <button
        type="button"
        className="button"
        title="Open the Memory Explorer (M)"
        onClick={() => go({ view: "memory" })}
      >
        Explore
      </button>
    </section>
  );
}

function Tally({ scope, at, revision, onRead }: Props & { scope: string }) {
  const [pacedAt, slowly] = [usePaced(at, 400), usePaced(revision, 3000)];
  const variables = { at: pacedAt === null ? null : toIso(pacedAt), scope };
  const { data } = useAnswer(StrataQuery, variables, pacedAt === null ? slowly : "");
  // Most answers repeat the one before, and must not have the strata laid out and painted again.
  const text = useMemo(() => JSON.stringify(data ? { ...data.mind.strata, scope } : null), [data, scope]);
  const deposits = useMemo(() => JSON.parse(text) as Deposits | null, [text]);
  useEffect(() => onRead(deposits), [deposits, onRead]);
  useEffect(() => () => onRead(null), [onRead]);
  if (!deposits) return null;
  return (
    <>
      <p className="clip">
        {deposits.episodes > 0
          ? `From ${formatCount(deposits.episodes, "message")} in`
          : `Nothing remembered ${at === null ? "" : "yet "}in`}
      </p>
      <ul className="unseen" aria-label="Tiers">
        {ALL_TIERS.map((tier) => (
          <li key={tier}>{`${nameTier(tier)} (${total(deposits.counts, { tier })})`}</li>
        ))}
      </ul>
    </>
  );
}
