import type { Pattern, PatternInput, Rule } from "./reading";

export const MANNERS = ["ADAPTIVE", "DIRECT", "NURTURING", "ANALYTICAL"] as const;
export const RISKS = ["LOW", "MEDIUM", "HIGH"] as const;
export const STANCES = [
  "GENTLE",
  "PLAIN",
  "BRIGHT",
  "SLOW",
  "BRISK",
  "SHORT",
  "FULL",
  "RECOMMEND",
  "EXPLORE",
  "LISTEN",
] as const;

type List = "examples" | "markers" | "do" | "dont" | "sequence" | "vulnerabilities" | "safeguards";
export type Part = List | (typeof MANNERS)[number] | "id" | "name" | "description" | "risk";

/** A pattern as its fields hold it: a list has one entry on each line. */
export type Form = Partial<Record<Part, string>>;

export const capitalised = (word: string) => word.charAt(0) + word.slice(1).toLowerCase();

const writeRule = ({ text, stance }: Rule) => (stance ? `[${stance.toLowerCase()}] ${text}` : text);

function readRule(line: string): Rule {
  const stance = STANCES.find((each) => line.toUpperCase().startsWith(`[${each}]`)) ?? null;
  return { text: stance ? line.slice(stance.length + 2).trim() : line, stance };
}

export function formOf(pattern: Pattern): Form {
  const { id, name, description, risk } = pattern;
  return {
    id,
    name,
    description,
    risk,
    examples: pattern.examples.join("\n"),
    markers: pattern.markers.join("\n"),
    do: pattern.do.map(writeRule).join("\n"),
    dont: pattern.dont.map(writeRule).join("\n"),
    sequence: pattern.sequence.join("\n"),
    vulnerabilities: pattern.vulnerabilities.join("\n"),
    safeguards: pattern.safeguards.join("\n"),
    ...Object.fromEntries(pattern.variations.map(({ manner, text }) => [manner, text])),
  };
}

/** Until one is typed, the id follows the name. */
export const idOf = ({ id, name = "" }: Form) =>
  id ?? (name.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-");

export function inputOf(form: Form): PatternInput {
  const lines = (part: Part) => (form[part] ?? "").split("\n").flatMap((line) => line.trim() || []);
  return {
    id: idOf(form),
    name: form.name ?? "",
    description: form.description ?? "",
    examples: lines("examples"),
    markers: lines("markers"),
    do: lines("do").map(readRule),
    dont: lines("dont").map(readRule),
    sequence: lines("sequence"),
    variations: MANNERS.flatMap((manner) => lines(manner).map((text) => ({ manner, text }))),
    vulnerabilities: lines("vulnerabilities"),
    risk: RISKS.find((risk) => risk === form.risk) ?? "LOW",
    safeguards: lines("safeguards"),
  };
}
