export type Fields = Record<string, unknown>;

const LARGEST_PARSED = 4_000_000;
const LARGEST_INDENTED = 500_000;
const DEEPEST = 100;
const DEEPEST_INDENT = 20;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[^\s"{}[\],:]+|\S/g;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The object or list that a text holds, or else the value as it is. */
export function parsed(value: unknown): unknown {
  if (typeof value !== "string" || value.length > LARGEST_PARSED || !/^\s*[{[]/.test(value)) return value;
  try {
    JSON.parse(value);
    let depth = 0;
    const exact = value.replace(TOKEN, (token) => {
      if (token === "}" || token === "]") depth--;
      if ((token === "{" || token === "[") && ++depth > DEEPEST) throw new RangeError("Nested too deep");
      // As a number, a long id would be rounded.
      return /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
    });
    return JSON.parse(exact);
  } catch {
    return value;
  }
}

/** Indents JSON, keeping its tokens as they were written. */
export function indented(json: string): string {
  if (json.length > LARGEST_INDENTED) return json;
  let depth = 0;
  const line = (change: number) => {
    depth += change;
    return `\n${"  ".repeat(Math.min(depth, DEEPEST_INDENT))}`;
  };
  return (json.match(TOKEN) ?? [])
    .map((token) => {
      if (token === "{" || token === "[") return token + line(1);
      if (token === "}" || token === "]") return line(-1) + token;
      if (token === ",") return token + line(0);
      return token === ":" ? ": " : token;
    })
    .join("");
}

/** Blocks of text are joined, and any other structure stays JSON. */
export function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  const blocks = Array.isArray(value) ? value : [value];
  if (blocks.length > 0 && blocks.every((block) => isFields(block) && block.type === "text")) {
    return blocks.map((block) => textOf(block.text ?? block.value ?? block.content)).join("\n");
  }
  return value == null ? "" : JSON.stringify(value);
}
