import { useAnswer } from "../api/answers";
import { graphql } from "../api/graphql";
import { Icon } from "../plain/Icon";
import { useSpoken } from "./spoken";
import { summon } from "./summoning";
import "../plain/plain.css";
import "./ask.css";

const Begun = graphql(
  "query TalkBegun($about: [String!]) { mind { thread(about: $about) { turns(first: 1) { id } } } }",
);

/** Opens the talk about a thing, and shows whether there is one already. Several are the whole selection. */
export function Ask({ about, noun }: { about: string[]; noun: string }) {
  const begun = Boolean(useAnswer(Begun, { about }, useSpoken()).data?.mind.thread.turns.length);
  const several = about.length > 1;
  const name = `${begun ? "Thread" : "Ask"} about ${several ? `all ${about.length}` : `this ${noun}`}`;
  return (
    <button
      type="button"
      className="talk-ask"
      data-begun={begun}
      data-unsent
      aria-label={name}
      title={name}
      onClick={() => summon(several ? undefined : about[0])}
    >
      <Icon name="speech" />
      {several ? name : begun ? "Thread" : "Ask"}
    </button>
  );
}
