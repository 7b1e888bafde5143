import { formatDuration } from "../time/instant";
import { formatCount, formatDollars } from "../usage/figures";

const NAMES: Record<string, string> = {
  durationMs: "Duration",
  costUsd: "Cost at list prices",
  llmCalls: "Model calls",
  inputTokens: "Uncached input tokens",
  cacheReadTokens: "Tokens read from cache",
  cacheWriteTokens: "Tokens written to cache",
};

export function nameTotal(name: string): string {
  const words = name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return NAMES[name] ?? words.charAt(0).toUpperCase() + words.slice(1);
}

export function formatTotal(name: string, amount: number | null): string {
  if (amount === null) return "unpriced";
  if (name === "costUsd") return formatDollars(amount);
  return name === "durationMs" ? formatDuration(amount) : formatCount(amount);
}

/** From the left to the right, such as `+3 (+50%)`. Beyond a tenfold rise a percentage is hard to read. */
export function formatDifference(name: string, left: number | null, right: number | null): string {
  if (left === null || right === null) return "unknown";
  if (left === right) return "same";
  const sign = right > left ? "+" : "−";
  const gap = Math.abs(right - left);
  const amount = sign + formatTotal(name, gap);
  if (left === 0 || gap / left < 0.005) return amount;
  const ratio = right / left;
  return `${amount} (${ratio >= 10 ? `×${formatCount(Math.round(ratio))}` : `${sign}${Math.round((100 * gap) / left)}%`})`;
}
