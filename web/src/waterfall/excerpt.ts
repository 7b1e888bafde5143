/** The first `length` UTF-16 units, or one fewer where that would cut a character in half. */
export function excerpt(text: string, length: number): string {
  const cut = text.slice(0, length);
  return cut.length < text.length ? cut.replace(/[\ud800-\udbff]$/, "") : cut;
}

const JSON_TOKEN = /"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[^\s"{}[\],:]+|\S/g;
const LARGEST_INDENTED = 500_000;
const DEEPEST_INDENT = 20;

/** Indents JSON and leaves other text alone. Tokens are kept as written: parsing would round long numbers. */
export function readable(text: string): string {
  if (text.length > LARGEST_INDENTED || !/^\s*[{[]/.test(text) || !isJson(text)) return text;
  let depth = 0;
  const line = (change: number) => {
    depth += change;
    return `\n${"  ".repeat(Math.min(depth, DEEPEST_INDENT))}`;
  };
  return (text.match(JSON_TOKEN) ?? [])
    .map((token) => {
      if (token === "{" || token === "[") return token + line(1);
      if (token === "}" || token === "]") return line(-1) + token;
      if (token === ",") return token + line(0);
      return token === ":" ? ": " : token;
    })
    .join("");
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
