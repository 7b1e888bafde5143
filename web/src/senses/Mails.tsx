import { useState } from "react";
import { Unanswered } from "../plain/Empty";
import { useFilters, withFilters } from "../plain/filters";
import { go } from "../shell/navigation";
import { formatMoment, fromIso } from "../time/instant";
import { OpenMail } from "./OpenMail";
import { Card, Tag, type Visit } from "./parts";
import { MailsQuery, useNow } from "./reading";
import { standingOfMail } from "./words";

const PAGE = 10;

const LISTS = {
  due: { title: "Needs a reply", triage: "NEEDS_REPLY", open: true },
  information: { title: "Information", triage: "INFORMATION", open: false },
  bulk: { title: "Bulk", triage: "BULK", open: false },
  automatic: { title: "Automatic", triage: "AUTOMATIC", open: false },
  all: { title: "All mail", triage: null, open: false },
} as const;
type List = keyof typeof LISTS;

const CHECKS = {
  mail: (value: string) => /^[1-9]\d{0,14}$/.test(value),
  list: (value: string) => Object.hasOwn(LISTS, value),
};

export function Mails({ live }: Visit) {
  const [{ mail, list }, choose] = useFilters("senses", CHECKS);
  const [pages, setPages] = useState<number[]>([]);
  const { triage, open } = LISTS[(list as List | undefined) ?? "due"];
  const asked = useNow(MailsQuery, { triage, open, first: PAGE + 1, before: pages.at(-1) ?? null });
  const show = (id?: number) => go({ filters: withFilters("senses", { list, mail: id?.toString() }) });
  if (mail) return <OpenMail key={mail} id={Number(mail)} live={live} onBack={() => show()} />;

  const rows = asked.data?.mails.slice(0, PAGE);
  const older = asked.data?.mails[PAGE] && rows?.at(-1)?.id;
  const hasMail = Boolean(asked.data?.any.length);
  const lists = (
    <select
      aria-label="Mail shown"
      value={list ?? "due"}
      onChange={(event) => {
        setPages([]);
        choose({ list: event.target.value });
      }}
    >
      {Object.entries(LISTS).map(([name, { title }]) => (
        <option key={name} value={name}>
          {title}
        </option>
      ))}
    </select>
  );
  return (
    <Card title="Mail" busy={asked.busy} aside={hasMail && lists}>
      <Unanswered asked={asked} what="mail" />
      {rows?.length === 0 && (
        <p className="senses-quiet">
          {!hasMail
            ? "No mail has been read. With a mailbox among the channels, each mail is sorted here and you can answer it. Nothing is sent unless you ask."
            : open
              ? "No mail waits for a reply."
              : "There is no such mail."}
        </p>
      )}
      <ul className="senses-mails">
        {rows?.map(({ id, subject, senderName, arrivedAt, triage, reply }) => (
          <li key={id}>
            <button type="button" className="plain-row" onClick={() => show(id)}>
              <span className="senses-line">
                <span className="clip">{subject || "(no subject)"}</span>{" "}
                <Tag standing={standingOfMail(triage, reply.stage)} />
              </span>{" "}
              <span className="plain-note clip">
                <bdi>{senderName}</bdi> · {formatMoment(fromIso(arrivedAt))}
              </span>
            </button>
          </li>
        ))}
      </ul>
      {(older || pages.length > 0) && (
        <div className="senses-buttons">
          <button
            type="button"
            className="button"
            disabled={pages.length === 0}
            onClick={() => setPages(pages.slice(0, -1))}
          >
            Newer
          </button>
          <button
            type="button"
            className="button"
            disabled={!older}
            onClick={() => older && setPages([...new Set([...pages, older])])}
          >
            Older
          </button>
        </div>
      )}
    </Card>
  );
}
