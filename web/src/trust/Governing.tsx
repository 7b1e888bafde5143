import { type FormEvent, useState } from "react";
import { graphql } from "../api/graphql";
import { DecidePromotion } from "../inbox/readings";
import { TIER_NAMES } from "../inbox/words";
import { useCommander } from "../memory/asking";
import type { Standing, Tier } from "./reading";

export const Assign = graphql(`mutation SetTier($input: SetTierInput!) {
  receipt: setTier(input: $input) { errors { message } }
}`);

export function GrantOrDecline({ pair: { agent, action }, tier }: { pair: Standing; tier: Tier }) {
  const { run, busy, refusal } = useCommander();
  const [reason, setReason] = useState("");
  const decide = (grant: boolean) => run(DecidePromotion, { agent, action, tier, grant, reason });
  return (
    <div className="trust-form">
      <Reason value={reason} onChange={setReason} />
      <button
        type="button"
        className="button primary"
        disabled={busy}
        // The next tier may be proposed at once, in this very place, so a double click must grant only one.
        onClick={({ detail }) => detail < 2 && decide(true)}
      >
        Grant {tier}
      </button>
      <button type="button" className="button" disabled={busy} onClick={() => decide(false)}>
        Decline
      </button>
      <Refusal text={refusal} />
    </div>
  );
}

export function SetTier({ pair: { agent, action, tier: present, ceiling } }: { pair: Standing }) {
  const { run, busy, refusal } = useCommander();
  const [chosen, setChosen] = useState<Tier>();
  const [reason, setReason] = useState("");
  const tier = chosen ?? present;
  const submit = async (event: FormEvent) => {
    event.preventDefault();
    if (!(await run(Assign, { agent, action, tier, reason }))) return;
    setChosen(undefined);
    setReason("");
  };
  return (
    <form className="trust-card trust-way" aria-label="Set the tier by hand" onSubmit={submit}>
      <h3>Set the tier by hand</h3>
      <p className="plain-note">
        Your word outranks the score, up to the ceiling. It also ends an escalation.
      </p>
      <div className="trust-form">
        <select aria-label="Tier" value={tier} onChange={(event) => setChosen(event.target.value as Tier)}>
          {Object.entries(TIER_NAMES).map(([each, meaning]) => (
            <option key={each} value={each} disabled={each > ceiling}>
              {each} {meaning}
            </option>
          ))}
        </select>
        <Reason value={reason} onChange={setReason} />
        <button type="submit" className="button" disabled={busy}>
          Set {tier}
        </button>
        <Refusal text={refusal} />
      </div>
    </form>
  );
}

function Reason({ value, onChange }: { value: string; onChange: (value: string) => void }) {
  return (
    <input
      aria-label="Reason"
      placeholder="Reason"
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

export function Refusal({ text }: { text: string }) {
  return text ? (
    <p role="alert" className="plain-failed">
      {text}
    </p>
  ) : null;
}
