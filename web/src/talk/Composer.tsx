import { type KeyboardEvent, type RefObject, useLayoutEffect, useReducer } from "react";
import { useKept } from "../plain/kept";
import { place } from "../shell/navigation";
import { useStore } from "../shell/store";
import { formatMoment } from "../time/instant";
import { BundleBefore } from "./Bundle";
import { typed } from "./summoning";
import { sharingScreen } from "./switches";
import { Hearing, Microphone } from "./voice/Microphone";
import { speech } from "./voice/speaking";
import { useDictation } from "./voice/useDictation";

interface Props {
  field: RefObject<HTMLTextAreaElement | null>;
  name: string;
  about: string[];
  refusal: string;
  onSay: (text: string) => void;
  /** Given while a reply is written or spoken. */
  onStop: (() => void) | undefined;
}

export function Composer({ field, name, about, refusal, onSay, onStop }: Props) {
  const [text, setText] = useKept(typed);
  // React may hold the first render back while more is typed ahead. The next key would overwrite that.
  const [, catchUp] = useReducer(() => true, false);
  useLayoutEffect(catchUp, []);
  const { at } = useStore(place);
  const sharing = useStore(sharingScreen);
  const focus = () => field.current?.focus();
  const dictation = useDictation(focus);
  const mute = useStore(speech) === "failed";
  const submit = () => {
    if (!text.trim()) return;
    // A reply would be spoken into the open microphone.
    if (dictation.state.stage === "recording") return dictation.finish();
    if (dictation.state.stage !== "working") dictation.discard();
    setText("");
    onSay(text.trim());
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    submit();
  };
  return (
    <div className="talk-composer">
      {refusal && (
        <p role="alert" className="talk-refusal">
          {refusal}
        </p>
      )}
      {at !== null && (
        <p className="talk-past">You ask about {formatMoment(at)}. The thread is as it is now.</p>
      )}
      {mute && <p className="plain-note">This browser could not speak the reply. It may have no voice.</p>}
      <Hearing dictation={dictation} onLeft={focus} />
      <div className="talk-field">
        <textarea
          ref={field}
          aria-label="Your words"
          placeholder={about.length > 0 ? `Ask ${name} about this` : `Say something to ${name}`}
          rows={2}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={onKeyDown}
        />
        <Microphone dictation={dictation} />
      </div>
      <div>
        <label title="The words in view go with each question">
          <input type="checkbox" checked={sharing} onChange={() => sharingScreen.set(!sharing)} />
          With the screen
        </label>
        <BundleBefore about={about} />
        {onStop && (
          <button type="button" className="button" onClick={onStop}>
            Stop
          </button>
        )}
        <button type="button" className="button primary" disabled={!text.trim()} onClick={submit}>
          Send
        </button>
      </div>
    </div>
  );
}
