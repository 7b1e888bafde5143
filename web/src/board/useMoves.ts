import { useRef, useState } from "react";
import { useCommander } from "../memory/asking";
import { MoveCard } from "./commands";
import { isOutstanding, type Move, type Pending, withMove } from "./moves";
import type { Board } from "./reading";

/** The columns with our own moves already made. They are sent one by one, so quick keys keep their order. */
export function useMoves(known: Board["columns"], isLive: boolean) {
  const { run, refusal } = useCommander();
  const [pending, setPending] = useState<Pending[]>([]);
  const sending = useRef<Promise<unknown>>(Promise.resolve());
  const outstanding = isLive ? pending.filter((each) => isOutstanding(known, each)) : [];

  function move(made: Move): void {
    // Not from `outstanding`: an answer since this render would be lost, and its move stay for ever.
    setPending((all) => [...all.filter((each) => isOutstanding(known, each)), made]);
    sending.current = sending.current.then(async () => {
      const madeAt = (await run(MoveCard, made))?.card?.changedAt;
      const settled = madeAt ? [{ ...made, madeAt }] : [];
      setPending((all) => all.flatMap((each) => (each === made ? settled : each)));
    });
  }
  return { columns: outstanding.reduce(withMove, known), move, refusal };
}
