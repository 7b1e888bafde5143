import { useMind } from "../api/answers";
import { Facts } from "../plain/Facts";
import { place } from "../shell/navigation";
import { useStore } from "../shell/store";
import { formatMoment, fromIso, type Instant } from "../time/instant";
import { formatDollars } from "../usage/figures";
import { Account } from "./Account";
import { Deciding } from "./Deciding";
import { Exact } from "./ExactText";
import { Badge } from "./Row";
import { actionReading, type Pair } from "./readings";
import { Sheet, TrustLink } from "./Sheet";
import { timeLeft } from "./words";

interface Props {
  id: string;
  pairs: readonly Pair[];
  now: Instant;
  decides: boolean;
  onDone: () => void;
  onClose: () => void;
}

/** It reads the action by itself, so it stays in view when its list lets go of it. Mount it by `key`. */
export function OpenAction({ id, pairs, now, decides, onDone, onClose }: Props) {
  const { data, busy } = useMind(actionReading, { id }, useStore(place).at);
  const action = data?.action;
  const pair = pairs.find((each) => each.agent === action?.agent && each.action === action.action);
  return (
    <Sheet
      label="Action"
      about={action}
      badge={action && <Badge story={action} />}
      busy={busy}
      onClose={onClose}
    >
      {action ? (
        <div className="plain-scroll inbox-body">
          <Facts
            className="inbox-facts"
            facts={{
              Asked: `${formatMoment(fromIso(action.requestedAt))}, at ${action.tier}`,
              Expires: action.verdict === "PENDING" && action.expiresAt && timeLeft(action.expiresAt, now),
              Trust: pair && <TrustLink pair={pair} />,
              Cost: action.costUsd && formatDollars(action.costUsd),
              Tool: action.tool && <Exact text={action.tool} />,
            }}
          />
          <Account action={action} />
        </div>
      ) : (
        <p className="placeholder">
          {busy
            ? "Loading…"
            : data
              ? "No such action had been asked for."
              : "The action could not be loaded."}
        </p>
      )}
      {action && decides && !busy && <Deciding action={action} onDone={onDone} />}
    </Sheet>
  );
}
