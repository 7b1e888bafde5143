import { useEffect, useMemo, useRef, useState } from "react";
import { useMind } from "../api/answers";
import { go, place } from "../shell/navigation";
import { useSize } from "../shell/size";
import { useStore } from "../shell/store";
import { layOut } from "./layout";
import { reef } from "./organism";
import { Stage } from "./stage";
import { Twin } from "./Twin";
import "./reef.css";

export function Reef(_: { skew: number }) {
  const { at, selection } = useStore(place);
  const selected = selection.find((each) => each.kind === "organism")?.id ?? null;
  const onSelect = (id: string | undefined) => go({ selection: id ? [{ kind: "organism", id }] : [] });
  const { data, busy } = useMind(reef, {}, at);
  const frame = useRef<HTMLElement>(null);
  const backdrop = useRef<HTMLCanvasElement>(null);
  const life = useRef<HTMLCanvasElement>(null);
  const size = useSize(frame);
  const layout = useMemo(() => layOut(data?.organisms ?? [], size), [data, size]);
  const [stage, setStage] = useState<Stage>();

  useEffect(() => {
    if (!backdrop.current || !life.current) return;
    const opened = new Stage(backdrop.current, life.current);
    setStage(opened);
    return () => opened.close();
  }, []);
  useEffect(() => stage?.show(layout, selected), [stage, layout, selected]);

  return (
    <section className="reef" ref={frame} aria-label="Organisms" aria-busy={busy}>
      <div aria-hidden="true">
        <canvas ref={backdrop} />
        <canvas ref={life} />
      </div>
      {data?.organisms.length === 0 && (
        <p className="reef-empty">
          {at === null
            ? "Each agent or service that sends a trace comes to life here."
            : "Nothing lived here yet at this instant."}
        </p>
      )}
      <Twin organisms={data?.organisms ?? []} cells={layout.cells} selected={selected} onSelect={onSelect} />
    </section>
  );
}
