import { useState } from "react";
import { Choice } from "../plain/Choice";
import { useTurn } from "./choices";
import { EntryList } from "./EntryList";
import { type Reading, SHOWN } from "./entries";
import "./conversation.css";

export function Conversation({ run, revision }: Pick<Reading, "run" | "revision">) {
  const [turn, setTurn] = useTurn();
  const [shown, setShown] = useState("");
  const [fromEnd, setFromEnd] = useState(false);
  const { trace = null, span = null } = turn?.run === run ? turn : {};
  return (
    <>
      <div className="runs-bar">
        <h3 className="plain-heading">{trace ? "One turn" : "Conversation"}</h3>
        {trace && (
          <button type="button" className="button" onClick={() => setTurn(null)}>
            Whole run
          </button>
        )}
        <Choice
          label="Entries shown"
          any="Everything"
          options={Object.keys(SHOWN)}
          value={shown}
          onChoose={setShown}
        />
        <button type="button" className="button" onClick={() => setFromEnd(!fromEnd)}>
          {fromEnd ? "Go to the start" : "Go to the end"}
        </button>
      </div>
      <EntryList key={`${trace} ${shown} ${fromEnd}`} {...{ run, revision, trace, span, shown, fromEnd }} />
    </>
  );
}
