import { graphql, type ResultOf } from "../api/graphql";

export const UsageFields = graphql(`
  fragment UsageFields on Usage {
    inputTokens cacheReadTokens cacheWriteTokens outputTokens costUsd unpricedCalls
  }
`);

export type Usage = ResultOf<typeof UsageFields>;

const whole = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const cents = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

export function formatCount(count: number | string, noun?: string): string {
  const figure = whole.format(Number(count));
  if (!noun) return figure;
  return `${figure} ${Number(count) === 1 ? noun : `${noun.replace(/(?<=[^aeiou])y$/, "ie")}s`}`;
}

function bucketsOf(usage: Usage): [name: string, count: number][] {
  return [
    ["in", Number(usage.inputTokens)],
    ["read from cache", Number(usage.cacheReadTokens)],
    ["written to cache", Number(usage.cacheWriteTokens)],
    ["out", Number(usage.outputTokens)],
  ];
}

/** The buckets do not overlap, so their sum counts each token once. */
export function tokensOf(usage: Usage): number {
  return bucketsOf(usage).reduce((sum, [, count]) => sum + count, 0);
}

export function itemiseTokens(usage: Usage): string {
  return bucketsOf(usage)
    .filter(([, count]) => count > 0)
    .map(([name, count]) => `${formatCount(count)} ${name}`)
    .join(", ");
}

export function formatTokens(usage: Usage): string {
  const tokens = tokensOf(usage);
  return tokens < 10_000 ? whole.format(tokens) : compact.format(tokens);
}

/** An unknown cost is never shown as zero. Null when nothing was used that could cost anything. */
export function formatCost(usage: Usage): string | null {
  if (usage.costUsd === null) return "unpriced";
  const cost = Number(usage.costUsd);
  if (Number(usage.unpricedCalls) > 0) return cost === 0 ? "unpriced" : `${formatDollars(cost)} + unpriced`;
  return cost === 0 && tokensOf(usage) === 0 ? null : formatDollars(cost);
}

/** Such as `1,200 tokens · $0.0042`, leaving out what there is none of. */
export function describeUsage(usage: Usage): string {
  return [tokensOf(usage) > 0 && `${formatTokens(usage)} tokens`, formatCost(usage)]
    .filter(Boolean)
    .join(" · ");
}

export function formatDollars(amount: number | string | null): string {
  if (amount === null) return "unpriced";
  const cost = Number(amount);
  if (cost === 0 || cost >= 0.1) return `$${cents.format(cost)}`;
  return cost < 0.0001 ? "<$0.0001" : `$${cost.toFixed(4)}`;
}
