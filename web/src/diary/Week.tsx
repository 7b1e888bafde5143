import type { Access } from "../access/SignedIn";
import { Calm } from "../plain/Calm";
import { Diary } from "./Diary";

const PAUSE_MS = 1500;

/** What the card opens to. */
export default function Week({ viewer }: Pick<Access, "viewer">) {
  return (
    <div className="diary-week">
      <Calm pauseMs={PAUSE_MS}>
        <Diary role={viewer.role} days={7} />
      </Calm>
    </div>
  );
}
