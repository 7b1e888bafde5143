import { useState } from "react";
import { useCommander, useRevision } from "../memory/asking";
import { Dialog, Opener, Refusal } from "../memory/Dialog";
import { useCalm } from "../plain/Calm";
import { Empty, Unanswered } from "../plain/Empty";
import { Facts } from "../plain/Facts";
import { PageLink } from "../plain/PageLink";
import { Quoting } from "../plain/Quoting";
import { FindingCard } from "./FindingCard";
import { linkTo } from "./links";
import type { Opened } from "./OpenReport";
import { Diff, Part, Revert, Standing, Wording } from "./parts";
import { DecideProposal, type Proposal, ProposalQuery } from "./reading";
import { ERASED, GATES, titleOf, when } from "./words";

const WORDED = new Set<Proposal["kind"]>(["RULE", "STYLE", "LESSON", "SKILL"]);

export function OpenProposal({ id, governs, back }: Opened) {
  const asked = useCalm(ProposalQuery, { id }, useRevision());
  const proposal = asked.data?.proposal;
  return (
    <>
      <header className="panel-head">
        {back}
        <h2>Proposal {id}</h2>
        {proposal && <Standing {...proposal} />}
      </header>
      <Unanswered asked={asked} what="proposal" />
      {proposal === null && <Empty title="There is no such proposal at this instant" />}
      {proposal && <Told proposal={proposal} governs={governs} />}
    </>
  );
}

function Told({ proposal, governs }: { proposal: Proposal; governs: boolean }) {
  const { id, kind, status, what, why, name, value, diff, held, heldUntil, lessonId, changedBy } = proposal;
  const said = (text: string | null | undefined) => text && <Quoting text={text} />;
  return (
    <div className="plain-scroll meditation-body">
      <div className="meditation-part">
        <p className="meditation-headline">{said(what ?? ERASED)}</p>
        <p className="plain-note">
          {titleOf(kind)} for {proposal.organism} · proposed {when(proposal.madeAt)}
          {status !== "OPEN" && ` · ${status.toLowerCase()} ${when(proposal.changedAt)}`}
          {status !== "OPEN" && changedBy && ` by ${changedBy}`} ·{" "}
          <PageLink className="meditation-link" to={linkTo("report", proposal.meditationId)}>
            Its report
          </PageLink>
          {lessonId && " · "}
          {lessonId && (
            <PageLink className="meditation-link" to={linkTo("lesson", lessonId)}>
              Lesson {lessonId}
            </PageLink>
          )}
        </p>
      </div>
      {diff ? (
        <Part title="The diff">
          <Diff text={diff} />
        </Part>
      ) : (
        value && (
          <Part title={kind === "SKILL" ? "SKILL.md" : WORDED.has(kind) ? "The rule" : "The new value"}>
            <pre>{WORDED.has(kind) || !name ? value : `${name} = ${value}`}</pre>
          </Part>
        )
      )}
      <Facts
        className="meditation-facts"
        facts={{
          Verdict: said(proposal.verification?.text),
          "Replayed over history": said(proposal.replay),
          Against: said(proposal.against),
          Effect: said(proposal.effect),
          "To reverse": said(proposal.reversal),
          Gate: GATES[proposal.gate],
        }}
      />
      {held && (
        <p className="meditation-held">
          {said(held)} {heldUntil && `That guard lets go at ${when(heldUntil)}.`}
        </p>
      )}
      {governs && (status === "OPEN" || status === "APPLIED") && (
        <div className="meditation-buttons">
          {status === "OPEN" ? <Answers proposal={proposal} /> : <Revert id={id} />}
        </div>
      )}
      {why && (
        <Part title="Why">
          <FindingCard finding={why} />
        </Part>
      )}
    </div>
  );
}

function Answers({ proposal }: { proposal: Proposal }) {
  const { id, kind, what, held, digest } = proposal;
  const { run, busy, refusal } = useCommander();
  const approvable = what !== null && !held;
  return (
    <>
      <button
        type="button"
        className="button primary"
        disabled={busy || !approvable}
        onClick={() => run(DecideProposal, { id, approve: true, consent: digest })}
      >
        {digest ? "Consent to this diff" : "Approve"}
      </button>
      {approvable && WORDED.has(kind) && (
        <Opener label="Reword and approve">{(close) => <Rewording {...proposal} onClose={close} />}</Opener>
      )}
      <button
        type="button"
        className="button"
        disabled={busy}
        onClick={() => run(DecideProposal, { id, approve: false })}
      >
        Decline
      </button>
      <Refusal text={refusal} />
    </>
  );
}

function Rewording({ id, kind, value, onClose }: Proposal & { onClose: () => void }) {
  const [text, setText] = useState(value ?? "");
  const isSkill = kind === "SKILL";
  return (
    <Dialog
      title={`Proposal ${id}, in your own words`}
      verb="Approve"
      ready={text.trim() !== ""}
      onClose={onClose}
      onSubmit={(send) => send(DecideProposal, { id, approve: true, wording: text === value ? null : text })}
    >
      <Wording
        label={isSkill ? "SKILL.md" : "Rule"}
        rows={isSkill ? 16 : 3}
        value={text}
        onChange={setText}
      />
    </Dialog>
  );
}
