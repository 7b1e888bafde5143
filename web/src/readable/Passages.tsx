import { createElement, Fragment, type ReactNode } from "react";
import { Cut } from "./Cut";
import { isAligned, passagesOf, withoutTerminalCodes } from "./text";

/** Parts that never change places, so that their position is their key. */
function inOrder(parts: ReactNode[]) {
  return parts.map((part, key) => createElement(Fragment, { key }, part));
}

export function Code({ text, className }: { text: string; className?: string }) {
  return <Cut text={withoutTerminalCodes(text)}>{(shown) => <pre className={className}>{shown}</pre>}</Cut>;
}

export function Patch({ text }: { text: string }) {
  const line = (words: string) =>
    createElement(words[0] === "+" ? "ins" : words[0] === "-" ? "del" : "span", null, `${words}\n`);
  return (
    <Cut text={text}>
      {(shown) => <pre className="readable-patch">{inOrder(shown.split("\n").map(line))}</pre>}
    </Cut>
  );
}

export function Prose({ text }: { text: string }) {
  const plain = withoutTerminalCodes(text);
  if (plain !== text || (!text.includes("```") && isAligned(text))) return <Code text={plain} />;
  const passage = ({ code, text }: { code: boolean; text: string }) =>
    code ? <pre>{text}</pre> : <p>{inOrder(text.split(/(`[^`\n]+`|\*\*[^*\n]+\*\*)/).map(phrase))}</p>;
  return <Cut text={text}>{(shown) => inOrder(passagesOf(shown).map(passage))}</Cut>;
}

function phrase(words: string, position: number): ReactNode {
  if (position % 2 === 0) return words;
  return words[0] === "`" ? <code>{words.slice(1, -1)}</code> : <strong>{words.slice(2, -2)}</strong>;
}
