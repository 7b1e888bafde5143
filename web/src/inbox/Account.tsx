import type { ReactNode } from "react";
import { openWaterfall } from "../plain/jumps";
import { go } from "../shell/navigation";
import { formatMoment, fromIso } from "../time/instant";
import { Arguments, Exact } from "./ExactText";
import { EMAIL_AGENT, Letter } from "./Letter";
import type { Whole } from "./readings";
import { decisionWord } from "./words";
import "./account.css";

/** All that is recorded of one action. */
export function Account({ action }: { action: Whole }) {
  const { reason, reasons, edited, runId, traceId } = action;
  const turns = [
    { turn: action.decision, word: decisionWord(action) },
    { turn: action.outcome, word: action.outcome?.favourable ? "Reported done" : "Reported failed" },
    { turn: action.review, word: action.review?.favourable ? "Endorsed" : "Faulted" },
  ];
  return (
    <div className="account">
      {action.agent === EMAIL_AGENT && action.argumentsText.startsWith("{") && (
        <Part title="The message">
          <Letter json={action.argumentsText} />
        </Part>
      )}
      <Part title={edited ? "Arguments, as approved" : "Arguments"}>
        {action.argumentsReadable ? (
          <Arguments label="Arguments" json={action.argumentsText} />
        ) : (
          <p className="account-quiet">They are erased, or your token may not read them.</p>
        )}
      </Part>
      {edited && action.argumentsReadable && (
        <Part title="As the agent sent them">
          <Arguments label="Requested arguments" json={action.requestedText} />
        </Part>
      )}
      <Part title="The agent's reason">
        {reason ? (
          <p>
            <Exact text={reason} />
          </p>
        ) : (
          <p className="account-quiet">{action.argumentsReadable ? "It gave none." : "None can be read."}</p>
        )}
      </Part>
      <Part title="The verdict's reasons">
        {reasons.map(({ effect, rule, message }) => (
          <p key={`${rule} ${message}`} data-effect={effect}>
            <Exact text={message} /> {rule && <code>{rule}</code>}
          </p>
        ))}
      </Part>
      {turns.some(({ turn }) => turn) && (
        <Part title="Since then">
          {turns.map(
            ({ turn, word }) =>
              turn && (
                <p key={word}>
                  <span className="account-quiet">
                    {word} by {turn.by}, {formatMoment(fromIso(turn.at))}.
                  </span>{" "}
                  {turn.reason && <Exact text={turn.reason} />}
                </p>
              ),
          )}
        </Part>
      )}
      {(runId || traceId) && (
        <p className="account-links">
          {runId && (
            <button type="button" onClick={() => go({ view: "runs", run: runId, against: null })}>
              Open the run
            </button>
          )}
          {traceId && (
            <button type="button" onClick={() => openWaterfall(traceId)}>
              Open the trace
            </button>
          )}
        </p>
      )}
    </div>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div>
      <h3>{title}</h3>
      {children}
    </div>
  );
}
