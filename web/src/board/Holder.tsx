import { Icon } from "../plain/Icon";
import { formatMoment, fromIso } from "../time/instant";
import type { Card } from "./reading";

export const moment = (iso: string) => formatMoment(fromIso(iso)).replace(/:\d\d$/, "");

export function Holder({ card: { claim, lapsedClaim } }: { card: Pick<Card, "claim" | "lapsedClaim"> }) {
  const shown = claim ?? lapsedClaim;
  if (!shown) return null;
  return (
    <span className="board-holder" data-lapsed={!claim}>
      <Icon name={claim ? "person" : "warning"} />
      <span>
        <b>{shown.holder}</b> {claim ? "until" : "let it lapse"}{" "}
        <time dateTime={shown.until}>{moment(shown.until)}</time>
      </span>
    </span>
  );
}
