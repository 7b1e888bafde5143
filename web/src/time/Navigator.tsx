import { type RefObject, useRef } from "react";
import { place } from "../shell/navigation";
import { useStore } from "../shell/store";
import { bearings } from "./bearings";
import { drill } from "./drill";
import { type Present, useNow } from "./present";
import { RowList } from "./RowList";
import { Summary } from "./Summary";
import { isFine, nameOf, pathTo } from "./scope";
import { useWheel } from "./wheel";
import { useWinding } from "./winding";
import "./navigator.css";

export function Navigator({ present, wheel }: { present: Present; wheel: RefObject<HTMLElement | null> }) {
  const { at } = useStore(place);
  const taken = useStore(bearings);
  const now = useNow(present.skew);
  const panel = useRef<HTMLElement>(null);
  const wind = useWinding(present);
  useWheel(panel, wind);
  useWheel(wheel, wind);

  const path = taken ? pathTo(taken.scope) : [];
  return (
    <nav
      className="time-navigator"
      aria-label="Navigator"
      ref={panel}
      onKeyDown={({ key }) => {
        const above = path.at(-2);
        if (key === "Backspace" && above) drill(above);
      }}
    >
      {taken && (
        <>
          <Summary at={at} now={now} latest={taken.latest} labels={taken.listing.labels} />
          <ol className="time-path" aria-label="Path">
            {path.map((scope) => (
              <li key={scope.level} data-level={scope.level}>
                <button
                  type="button"
                  className="clip"
                  aria-current={scope === taken.scope ? "location" : undefined}
                  onClick={() => drill(scope)}
                >
                  {nameOf(scope)}
                </button>
              </li>
            ))}
          </ol>
          <RowList scope={taken.scope} listing={taken.listing} instant={at ?? now} />
          {!taken.listing.empty && (
            <p className="time-hint">Scroll to {isFine(taken.scope) ? "step" : "travel"} · drag to select</p>
          )}
        </>
      )}
    </nav>
  );
}
