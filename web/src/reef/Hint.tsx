import type { Size } from "../shell/size";
import { type Box, clamp } from "./layout/geometry";
import type { Mark } from "./marks";

const WIDTH = 280;

/** A place of that width beside a box: below it in the upper half, and above it in the lower. */
export function beside(box: Box, size: Size, width: number) {
  const left = clamp(box.x + box.width / 2 - width / 2, 6, size.width - width - 6);
  return box.y + box.height / 2 < size.height / 2
    ? { left, width, top: box.y + box.height + 6 }
    : { left, width, bottom: size.height - box.y + 6 };
}

/** For the eye alone: the twin's button has the name, and the card has the rest. */
export function Hint({ mark, size, byKeyboard }: { mark: Mark; size: Size; byKeyboard: boolean }) {
  return (
    <div className="reef-hint" style={beside(mark.box, size, WIDTH)} aria-hidden="true">
      <p>
        <b>{mark.name}</b>
        {mark.detail && <span>{mark.detail}</span>}
        {byKeyboard && <small>↑ ↓ move · Enter selects · Tab leaves the list</small>}
      </p>
    </div>
  );
}
