import { useKept } from "../plain/kept";
import { isBeginning, questionsFor } from "./offers";
import { typed } from "./summoning";

interface Props {
  about: string[];
  onAsk: (text: string) => void;
  onBegun: () => void;
}

export function Questions({ about, onAsk, onBegun }: Props) {
  const [text, setText] = useKept(typed);
  const choose = (question: string) => {
    if (!isBeginning(question)) return onAsk(question);
    setText(question + text);
    onBegun();
  };
  return (
    <section className="talk-questions" aria-label="Questions to ask">
      <p className="plain-note">
        {about.length > 0
          ? "Ask about it. The thread stays with this selection."
          : "Just talk, or select anything on the page to ask about it."}
      </p>
      {questionsFor(about).map((question) => (
        <button key={question} type="button" onClick={() => choose(question)}>
          {isBeginning(question) ? `${question}…` : question}
        </button>
      ))}
    </section>
  );
}
