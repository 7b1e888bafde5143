import { useState } from "react";
import { useCommander, useRevision } from "../memory/asking";
import { Refusal } from "../memory/Dialog";
import { useCalm } from "../plain/Calm";
import { Unanswered } from "../plain/Empty";
import { openWaterfall } from "../plain/jumps";
import { formatMoment, fromIso } from "../time/instant";
import { formatCount } from "../usage/figures";
import { ReviewUse, type Use, UsesQuery } from "./reading";

const PAGE = 20;
const VERDICTS = [
  [true, "Confirm", "Confirmed"],
  [false, "Reject", "Rejected"],
] as const;

interface Props {
  pattern?: string;
  awaiting?: boolean;
  governs: boolean;
}

export function Uses({ pattern, awaiting = false, governs }: Props) {
  const [after, setAfter] = useState<string>();
  const asked = useCalm(UsesQuery, { pattern, awaiting, first: PAGE + 1, after }, useRevision());
  if (!asked.data) return <Unanswered asked={asked} what="uses" />;
  const found = asked.data.patternUses;
  const uses = found.slice(0, PAGE);
  return (
    <>
      {uses.length === 0 && (
        <p className="plain-note">{awaiting ? "No use awaits a review." : "No turn has matched."}</p>
      )}
      <ul className="patterns-uses" aria-label="Uses">
        {uses.map((use) => (
          <UseRow key={use.id} use={use} governs={governs} />
        ))}
      </ul>
      <div className="patterns-buttons">
        {after && (
          <button type="button" className="button" onClick={() => setAfter(undefined)}>
            Latest
          </button>
        )}
        {found.length > PAGE && (
          <button type="button" className="button" onClick={() => setAfter(uses.at(-1)?.id)}>
            Older
          </button>
        )}
      </div>
    </>
  );
}

function UseRow({ use, governs }: { use: Use; governs: boolean }) {
  const { run, busy, refusal } = useCommander();
  const { name, confidence, factors, vulnerabilities, risk } = use.match;
  const flags = [...vulnerabilities, ...(risk === "HIGH" ? ["high risk of manipulation"] : [])];
  const { strength, reliability, fit, history } = factors;
  const shown = Object.entries({ strength, reliability, fit, history });
  return (
    <li>
      <div>
        <p>
          <strong>{name}</strong> {confidence.toFixed(2)}{" "}
          {flags.length > 0 && <span className="patterns-flag">{flags.join(", ")}</span>}
        </p>
        <blockquote>{use.text}</blockquote>
        <p className="plain-note">
          <button type="button" className="plain-link" onClick={() => openWaterfall(use.turn)}>
            {formatMoment(fromIso(use.at))}
          </button>
          {shown.map(([factor, value]) => ` · ${factor} ${value.toFixed(2)}`)} ·{" "}
          {use.informed.length > 0
            ? `informed the model in ${formatCount(use.informed.length, "turn")}`
            : "informed no reply"}
        </p>
        <Refusal text={refusal} />
      </div>
      <div className="patterns-buttons">
        {VERDICTS.map(([confirmed, verb, done]) =>
          use.confirmed === confirmed ? (
            <span key={verb}>{done}</span>
          ) : (
            governs && (
              <button
                key={verb}
                type="button"
                className="button"
                disabled={busy}
                onClick={() => run(ReviewUse, { id: use.id, confirmed })}
              >
                {verb}
              </button>
            )
          ),
        )}
      </div>
    </li>
  );
}
