import { useEffect, useRef } from "react";
import { Unanswered } from "../plain/Empty";
import { formatMoment, fromIso } from "../time/instant";
import { Card, MessageLink, Tag } from "./parts";
import { Replying } from "./Replying";
import { MailQuery, useNow } from "./reading";
import { standingOfMail } from "./words";

export function OpenMail({ id, live, onBack }: { id: number; live: boolean; onBack: () => void }) {
  const asked = useNow(MailQuery, { id });
  const mail = asked.data?.mail;
  // The row that had the focus is gone.
  const back = useRef<HTMLButtonElement>(null);
  useEffect(() => back.current?.focus(), []);
  const aside = (
    <button type="button" className="button" ref={back} onClick={onBack}>
      Back to the list
    </button>
  );
  return (
    <Card title="Mail" busy={asked.busy} aside={aside}>
      <Unanswered asked={asked} what="mail" />
      {mail === null && <p className="senses-quiet">There is no such mail. It may have been erased.</p>}
      {mail && (
        <>
          <div>
            <div className="senses-line">
              <h3>{mail.subject || "(no subject)"}</h3>
              <Tag standing={standingOfMail(mail.triage, mail.reply.stage)} />
            </div>
            <p className="plain-note">
              <bdi>{mail.senderName}</bdi>{" "}
              {mail.sender && mail.sender !== mail.senderName && `<${mail.sender}>`} ·{" "}
              {formatMoment(fromIso(mail.arrivedAt))}
            </p>
          </div>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
          <section className="senses-letter" aria-label="Its text" dir="auto" tabIndex={0}>
            {mail.text}
          </section>
          <p className="plain-note">
            {mail.attachments.length > 0 && `Attached, and not opened: ${mail.attachments.join(", ")}. `}
            {mail.reason}{" "}
            <MessageLink scope={mail.scope} message={mail.message}>
              Open in memory
            </MessageLink>
          </p>
          <Replying mail={mail} live={live} />
        </>
      )}
    </Card>
  );
}
