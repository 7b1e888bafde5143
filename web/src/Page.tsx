import { useState } from "react";
import type { Access } from "./access/SignedIn";
import { useMind } from "./api/answers";
import { Reef } from "./reef/Reef";
import { Header } from "./shell/Header";
import { go, place } from "./shell/navigation";
import { usePages } from "./shell/Pager";
import { Problems } from "./shell/Problems";
import { useStore } from "./shell/store";
import { Welcome } from "./shell/Welcome";
import { usePresent } from "./time/present";
import { Scrubber } from "./time/Scrubber";
import { Tense } from "./time/Tense";
import { type Filter, TRACES_PER_PAGE, traceList } from "./traces/reading";
import { TraceList } from "./traces/TraceList";
import { Totals } from "./usage/Totals";
import { Waterfall } from "./waterfall/Waterfall";
import "./shell/page.css";

export function Page({ access }: { access: Access }) {
  const { at, trace: pinned } = useStore(place);
  const present = usePresent();
  const [filter, setFilter] = useState<Filter>({});
  const pages = usePages(JSON.stringify([filter, at]));
  const list = useMind(traceList, { filter, first: TRACES_PER_PAGE, after: pages.after }, at);
  const selected = pinned ?? list.data?.traces.nodes[0]?.id ?? null;

  return (
    <div className={at === null ? "page ms" : "page ms past"}>
      <Header access={access} link={{ path: "/playground", label: "Playground" }}>
        <Totals at={at} skew={present.skew} />
      </Header>
      <Problems />
      <main>
        <Reef at={at} selected={filter.agent} onSelect={(agent) => setFilter({ ...filter, agent })}>
          <Tense at={at} skew={present.skew} />
        </Reef>
        {present.empty ? (
          <Welcome workspace={access.viewer.workspace} />
        ) : (
          <>
            <TraceList
              answer={list}
              pages={pages}
              filter={filter}
              onFilter={setFilter}
              selected={selected}
              onSelect={(trace) => go({ trace })}
            />
            <Waterfall id={selected} at={at} pinned={pinned !== null} onPin={(trace) => go({ trace })} />
          </>
        )}
      </main>
      <Scrubber at={at} present={present} trace={selected} />
    </div>
  );
}
