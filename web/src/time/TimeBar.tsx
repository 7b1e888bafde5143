import { place } from "../shell/navigation";
import { useStore } from "../shell/store";
import type { Present } from "./present";
import { Scrubber } from "./Scrubber";
import { Tense } from "./Tense";

export function TimeBar({ present }: { present: Present }) {
  const { at, trace } = useStore(place);
  return (
    <>
      <Tense at={at} skew={present.skew} />
      <Scrubber at={at} present={present} trace={trace} />
    </>
  );
}
