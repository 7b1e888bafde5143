import { useMind } from "../api/answers";
import { Account } from "../inbox/Account";
import { spelledOut } from "../inbox/exact";
import { openInInbox } from "../inbox/links";
import { actionReading } from "../inbox/readings";
import { standingOf, TIER_NAMES } from "../inbox/words";
import { place } from "../shell/navigation";
import { useStore } from "../shell/store";
import { formatMoment, fromIso } from "../time/instant";
import { type About, Card } from "./Card";
import { Glyph } from "./Glyph";
import { Standing } from "./sections";
import { Who } from "./Who";

export function ActionCard({ selected }: About<"action">) {
  const answer = useMind(actionReading, { id: selected.id }, useStore(place).at);
  const action = answer.data?.action;
  return (
    <Card
      selected={selected}
      answer={answer}
      icon={<Glyph of={action?.verdict === "WITHHELD" ? "WITHHELD" : "DECISION"} />}
      kind={action ? `Action · ${action.tier} ${TIER_NAMES[action.tier]}` : "Action"}
      title={spelledOut(action?.action ?? "Action")}
    >
      {action && (
        <>
          <Standing {...standingOf(action)}>asked {formatMoment(fromIso(action.requestedAt))}</Standing>
          <Who id={action.agent} />
          <div className="cards-actions">
            <button type="button" className="button" onClick={() => openInInbox(action.id, "all")}>
              Open in the Inbox
            </button>
          </div>
          <Account action={action} />
        </>
      )}
    </Card>
  );
}
