import { formatCost } from "../usage/figures";

const NOTHING_ELSE = {
  inputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  outputTokens: 0,
  unpricedCalls: 0,
};

/** A bare amount, in the same form as the cost of a usage. */
export function formatDollars(amount: number | string | null): string {
  return formatCost({ ...NOTHING_ELSE, costUsd: amount === null ? null : String(amount) }) ?? "$0.00";
}
