import { useState } from "react";
import { useMind } from "../api/answers";
import { go, place } from "../shell/navigation";
import { usePages } from "../shell/Pager";
import { useStore } from "../shell/store";
import { Waterfall } from "../waterfall/Waterfall";
import { type Filter, TRACES_PER_PAGE, traceList } from "./reading";
import { TraceList } from "./TraceList";

export default function TracesPage() {
  const { at, trace: pinned } = useStore(place);
  const [filter, setFilter] = useState<Filter>({});
  const pages = usePages(JSON.stringify([filter, at]));
  const list = useMind(traceList, { filter, first: TRACES_PER_PAGE, after: pages.after }, at);
  const selected = pinned ?? list.data?.traces.nodes[0]?.id ?? null;
  return (
    <div className="split">
      <TraceList
        answer={list}
        pages={pages}
        filter={filter}
        onFilter={setFilter}
        selected={selected}
        onSelect={(trace) => go({ trace })}
      />
      <Waterfall id={selected} at={at} pinned={pinned !== null} onPin={(trace) => go({ trace })} />
    </div>
  );
}
