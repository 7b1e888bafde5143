import { useState } from "react";
import type { Access } from "../access/SignedIn";
import { graphql } from "../api/graphql";
import { Dialog, Opener } from "../memory/Dialog";
import { useCalm, useMoment } from "../plain/Calm";
import { Unanswered } from "../plain/Empty";
import { PageLink } from "../plain/PageLink";
import { namePeriod } from "../plain/period";
import { useTickingRevision } from "../plain/ticking";
import { writePlace } from "../shell/place";
import { formatCount } from "../usage/figures";

const BriefingQuery = graphql(`query Briefing($at: DateTime) {
  mind(at: $at) {
    briefing { day hour timeZone assembly { traceId } sections { name title more link lines { text note link } } }
  }
}`);

const SetBriefingHour = graphql(`mutation SetBriefingHour($input: SetBriefingHourInput!) {
  receipt: setBriefingHour(input: $input) { errors { message } }
}`);

/** Others wrote their lines, which therefore do not go to a model with the screen. */
const OUTSIDE = ["mail", "calendar"];

export function Briefing({ role }: Pick<Access["viewer"], "role">) {
  const governs = useMoment().at === null && role === "OWNER";
  const asked = useCalm(BriefingQuery, {}, useTickingRevision());
  const briefing = asked.data?.briefing;
  return (
    <section className="morning-card" aria-label="Briefing" aria-busy={asked.busy}>
      <header>
        <h2>Briefing {briefing && <span>{namePeriod(briefing.day)}</span>}</h2>
        {briefing?.assembly && (
          <PageLink
            className="plain-link"
            to={writePlace({ view: "traces", trace: briefing.assembly.traceId })}
          >
            Trace
          </PageLink>
        )}
        {briefing && governs && (
          <Opener label={`Daily at ${briefing.hour}`}>
            {(close) => <Hour {...briefing} onClose={close} />}
          </Opener>
        )}
      </header>
      <Unanswered asked={asked} what="briefing" />
      {briefing?.sections.length === 0 && <p className="plain-note">Nothing is due, and nothing waits.</p>}
      {briefing?.sections.map(({ name, title, lines, more, link }) => (
        <section
          key={name}
          className="briefing-section"
          aria-label={title}
          data-unsent={OUTSIDE.includes(name) || undefined}
        >
          <h3 className="plain-heading">{title}</h3>
          <ul>
            {lines.map((line) => (
              <li key={line.link + line.text}>
                <PageLink to={line.link}>
                  <span>{line.text}</span> {line.note && <small className="plain-note">{line.note}</small>}
                </PageLink>
              </li>
            ))}
            {more > 0 && (
              <li>
                <PageLink className="plain-note" to={link}>
                  And {formatCount(more)} more
                </PageLink>
              </li>
            )}
          </ul>
        </section>
      ))}
    </section>
  );
}

function Hour(props: { hour: string; timeZone: string; onClose: () => void }) {
  const [hour, setHour] = useState(props.hour);
  return (
    <Dialog
      title="The briefing's hour"
      verb="Set"
      ready={hour !== ""}
      onSubmit={(run) => run(SetBriefingHour, { hour })}
      onClose={props.onClose}
    >
      <p>It is assembled then, and sent if notifications are set up. This page is always current.</p>
      <label className="memory-field">
        Time in {props.timeZone}
        <input type="time" value={hour} onChange={(event) => setHour(event.target.value)} />
      </label>
    </Dialog>
  );
}
