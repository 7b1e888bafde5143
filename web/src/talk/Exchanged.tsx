import type { Access } from "../access/SignedIn";
import { formatMoment, fromIso } from "../time/instant";
import { BundleOfTurn } from "./Bundle";
import { Calls } from "./Calls";
import { callsOf, type Exchange, wordsOf } from "./exchanges";
import { Lead } from "./Lead";
import { Parts } from "./Parts";
import { keyFor } from "./subject";
import { Tracks } from "./Tracks";
import "./exchange.css";

interface Props extends Pick<Access, "viewer"> {
  exchange: Exchange;
  thread: string | undefined;
}

export function Exchanged({ exchange, thread, viewer }: Props) {
  const { text, turn, reply, draft, writing } = exchange;
  return (
    <div className="talk-exchange">
      <p className="talk-said">{text ?? <i>These words are erased, or this token may not read them.</i>}</p>
      <Calls calls={callsOf(exchange)} decides={viewer.role !== "VIEWER"} />
      {reply ? (
        <>
          <p className="talk-words">
            <Parts parts={reply.parts} />
          </p>
          {[...new Set(reply.notices)].map((notice) => (
            <p key={notice} className="talk-notice">
              {notice}
            </p>
          ))}
        </>
      ) : draft || writing ? (
        <p className="talk-words" data-writing={writing}>
          {wordsOf(draft?.text ?? "")}
        </p>
      ) : (
        <p className="talk-notice">
          {turn?.answered ? "The reply is erased, or this token may not read it." : "No reply has come yet."}
        </p>
      )}
      {turn && thread && (
        <div className="talk-foot">
          <span>
            {[turn.actor.replace(/^token:/, ""), formatMoment(fromIso(turn.at))].join(" · ")}
            {reply?.model && ` · ${reply.model}`}
          </span>
          <BundleOfTurn thread={thread} position={turn.position} />
          <Lead to={keyFor("trace", turn.id)} also={{ at: null }}>
            Trace
          </Lead>
        </div>
      )}
      {turn && <Tracks tracks={turn.tracks} />}
    </div>
  );
}
