import { useEffect, useState } from "react";
import { graphql } from "../api/graphql";
import { openInInbox } from "../inbox/links";
import { useCommander } from "../memory/asking";
import { Option, Refusal } from "../memory/Dialog";
import { Kept, useKept } from "../plain/kept";
import { formatCount } from "../usage/figures";
import { MessageLink, Problem } from "./parts";
import type { Mail } from "./reading";

const Draft = graphql(`mutation SensesDraft($input: DraftMailReplyInput!) {
  receipt: draftMailReply(input: $input) { errors { message } }
}`);

const Edit = graphql(`mutation SensesEdit($input: EditMailReplyInput!) {
  receipt: editMailReply(input: $input) { errors { message } }
}`);

const Send = graphql(`mutation SensesSend($input: SendMailReplyInput!) {
  receipt: sendMailReply(input: $input) { errors { message } }
}`);

const Dismiss = graphql(`mutation SensesDismiss($input: DismissMailInput!) {
  receipt: dismissMail(input: $input) { errors { message } }
}`);

const NEWS: Partial<Record<Mail["reply"]["stage"], string>> = {
  DRAFTING: "The model is drafting a reply.",
  WAITING:
    "It has not gone: it waits for approval. Saving a change, or dismissing the mail, withdraws the request.",
  SENDING: "It is approved, and on its way.",
  SENT: "Your mail server has taken it.",
  FAILED: "It did not go. You can send it again.",
};

/** What is typed and not saved, by mail. It outlasts a visit to another page. */
const unsaved = new Kept<Record<number, string | undefined>>({});

export function Replying({ mail, live }: { mail: Mail; live: boolean }) {
  const { stage, to, sender, subject, body, action, problem, obstacle, inDoubt, recalled } = mail.reply;
  const gone = stage === "SENDING" || stage === "SENT";
  return (
    <section className="senses-reply" aria-label="Reply">
      <h3 className="plain-heading">Your reply</h3>
      {to && (
        <p className="plain-note">
          To <b>{to}</b>
          {sender && `, from ${sender}`}: <bdi>{subject}</bdi>
        </p>
      )}
      {to && to !== mail.sender && (
        <p className="senses-warning">The mail asks for replies at another address than its sender's.</p>
      )}
      <p aria-live="polite" className={NEWS[stage] ? undefined : "unseen"}>
        {NEWS[stage]}{" "}
        {stage === "WAITING" && action && (
          <button type="button" className="plain-link" onClick={() => openInInbox(action)}>
            Open in the Inbox
          </button>
        )}
      </p>
      {inDoubt && !gone && (
        <p className="senses-warning">
          A reply may or may not have gone. Ask the recipient, or look in your mail server's log, before you
          send another.
        </p>
      )}
      <Problem text={problem} />
      {!gone && obstacle !== problem && <Problem text={obstacle} />}
      {live && !gone ? <Editor mail={mail} /> : body && <p className="senses-letter">{body}</p>}
      {recalled.length > 0 && (
        <details>
          <summary className="plain-note">
            The model was given {formatCount(recalled.length, "message")} from memory, which the draft may
            give away
          </summary>
          {recalled.map(({ message, speaker, text }) => (
            <p key={message} className="senses-speaker">
              <MessageLink scope={mail.scope} message={message}>
                {speaker ?? "A message"}
              </MessageLink>{" "}
              <q>{text}</q>
            </p>
          ))}
        </details>
      )}
    </section>
  );
}

function Editor({ mail: { id, reply } }: { mail: Mail }) {
  const { run, busy, refusal } = useCommander();
  const [edits, setEdits] = useKept(unsaved);
  const [again, setAgain] = useState(false);
  const body = edits[id] ?? reply.body ?? "";
  const changed = body.trim() !== (reply.body ?? "").trim();
  const type = (text?: string) => setEdits({ ...edits, [id]: text });
  // Once the server has the words, the field follows the server again.
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new draft can have caught up with the typing
  useEffect(() => void (changed || type()), [reply.body]);

  const blank = body.trim() === "";
  const asked = reply.stage === "WAITING" && !changed;
  const draft = async () => (await run(Draft, { id })) && type();
  const send = async () => (await run(Send, { id, body, again })) && setAgain(false);
  const button = (label: string, disabled: boolean, act: () => unknown, look = "button") => (
    <button type="button" className={look} disabled={busy || disabled} onClick={act}>
      {label}
    </button>
  );
  return (
    <>
      <textarea
        aria-label="Your reply"
        dir="auto"
        rows={5}
        value={body}
        onChange={(event) => type(event.target.value)}
      />
      {reply.byModel && !changed && (
        <p className="plain-note">A model wrote this. Read it before you send it.</p>
      )}
      {reply.inDoubt && !asked && (
        <Option checked={again} onChange={() => setAgain(!again)}>
          Send it again, although it may then arrive twice
        </Option>
      )}
      <Refusal text={refusal} />
      <div className="senses-buttons">
        {button(
          "Send",
          blank || asked || reply.obstacle !== null || (reply.inDoubt && !again),
          send,
          "button primary",
        )}
        {button("Save the draft", blank || !changed, () => run(Edit, { id, body }))}
        {changed
          ? button("Drop my changes", false, () => type())
          : button(reply.body ? "Draft anew" : "Draft with the model", reply.stage === "DRAFTING", draft)}
        {button("Dismiss", reply.stage === "DISMISSED", () => run(Dismiss, { id }))}
      </div>
      {!asked && (
        <p className="plain-note">A reply goes to the Inbox for approval, unless the Email Agent is at T3.</p>
      )}
    </>
  );
}
