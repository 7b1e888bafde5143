import { useState } from "react";
import { Content } from "./Content";
import { Cut } from "./Cut";
import "./readable.css";

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's codes begin with one
const REWORKED = /^\s*[{[]|[`\x1b]|\*\*/;

/** Any recorded input or output, laid out for reading. It is only ever shown as text. */
export function Readable({ text }: { text: string }) {
  const [raw, setRaw] = useState(false);
  const reworked = REWORKED.test(text);
  return (
    <div className="readable">
      {reworked && (
        <button type="button" className="readable-raw" aria-pressed={raw} onClick={() => setRaw(!raw)}>
          Raw
        </button>
      )}
      {raw && reworked ? <Cut text={text}>{(shown) => <pre>{shown}</pre>}</Cut> : <Content text={text} />}
    </div>
  );
}
