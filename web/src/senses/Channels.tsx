import { useState } from "react";
import { graphql } from "../api/graphql";
import { useCommander } from "../memory/asking";
import { Dialog, Opener, Refusal } from "../memory/Dialog";
import { Unanswered } from "../plain/Empty";
import { PageLink } from "../plain/PageLink";
import { Command } from "../shell/Command";
import { writePlace } from "../shell/place";
import { formatClock, formatMoment, fromIso, MILLISECOND } from "../time/instant";
import { formatCount } from "../usage/figures";
import { Funnel } from "./Funnel";
import { Card, Problem, Tag, type Visit } from "./parts";
import { type Channel, ChannelsQuery, type Feed, useNow } from "./reading";
import { commandFor, KINDS, paceOf, standingOf } from "./words";

const LookNow = graphql(`mutation SensesLookNow($input: SendOverrideInput!) {
  receipt: sendOverride(input: $input) { errors { message } }
}`);

const Disconnect = graphql(`mutation SensesDisconnect($input: DisconnectChannelInput!) {
  receipt: disconnectChannel(input: $input) { errors { message } }
}`);

export function Channels({ workspace, live }: Visit) {
  const asked = useNow(ChannelsQuery, {});
  const { channels, feeds, mind } = asked.data ?? {};
  const isPaused = ({ organism }: Channel) =>
    mind?.organisms.some(({ id, paused }) => paused && id === organism) ?? false;
  const watched = channels?.find((it) => it.everySeconds !== null && !isPaused(it));
  const absent = Object.entries(KINDS).filter(([kind]) => channels?.every((it) => it.kind !== kind));
  return (
    <>
      <Card
        title="Channels"
        busy={asked.busy}
        aside={live && watched && <Look organism={watched.organism} />}
      >
        <Unanswered asked={asked} what="channels" />
        {channels?.length === 0 && (
          <p className="senses-quiet">
            Each channel is off until you set it up. What it then hears is remembered, like any message.
          </p>
        )}
        <ul className="senses-list">
          {channels?.map((channel) => (
            <ChannelRow
              key={channel.name}
              channel={channel}
              feed={feeds?.find(({ name }) => name === channel.name)}
              paused={isPaused(channel)}
              live={live}
            />
          ))}
        </ul>
      </Card>
      {absent.length > 0 && (
        <Card title="Not set up" busy={false}>
          {absent.map(([kind, { title, command }]) => (
            <Command key={kind} title={title} text={commandFor(`connect ${command}`, workspace)} />
          ))}
        </Card>
      )}
    </>
  );
}

/** A retry that any of their organisms gets makes every channel due. */
function Look({ organism }: { organism: string }) {
  const { run, busy, refusal } = useCommander();
  const [askedAt, setAskedAt] = useState<string>();
  const look = async () => {
    if (!busy && (await run(LookNow, { organism, kind: "RETRY" })))
      setAskedAt(formatClock(Date.now() * MILLISECOND));
  };
  return (
    <div className="senses-buttons">
      <Refusal text={refusal} />
      <span className="plain-note" aria-live="polite">
        {askedAt && `Asked at ${askedAt}`}
      </span>
      <button type="button" className="button" onClick={look}>
        Look now
      </button>
    </div>
  );
}

function ChannelRow(props: { channel: Channel; feed: Feed | undefined; paused: boolean; live: boolean }) {
  const { channel, feed, paused, live } = props;
  const { name, kind, organism, scope, everySeconds, heard, changedAt } = channel;
  const where = channel.options.filter((it) => it.value && ["user", "host", "folder"].includes(it.name));
  return (
    <li aria-label={name}>
      <div className="senses-line">
        <h3>{name}</h3>
        <Tag standing={standingOf(channel, paused)} />
      </div>
      <p className="plain-note">
        {KINDS[kind].title}, {paceOf(everySeconds)}. {formatCount(heard, "message")} for the memory “{scope}”.{" "}
        {changedAt && `Last change: ${formatMoment(fromIso(changedAt))}.`}
      </p>
      {where.length > 0 && <p className="plain-note">{where.map(({ value }) => value).join(" · ")}</p>}
      {channel.lookedSince && <Problem text={channel.problem} />}
      {feed && <Funnel feed={feed} />}
      <div className="senses-buttons">
        {live && (
          <Opener label="Remove">
            {(close) => (
              <Dialog
                title={`Remove ${name}?`}
                verb="Remove"
                final
                onSubmit={(run) => run(Disconnect, { name })}
                onClose={close}
              >
                <p>Its addresses stop working, and its credentials are deleted. What it has heard stays.</p>
              </Dialog>
            )}
          </Opener>
        )}
        <PageLink className="plain-link" to={writePlace({ selection: [{ kind: "organism", id: organism }] })}>
          {paused ? "Resume it in the reef" : "In the reef"}
        </PageLink>
      </div>
    </li>
  );
}
