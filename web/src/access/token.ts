/** Splits an address into the token that it carries, if any, and the address without it. */
export function takeToken(address: string): { token: string | null; rest: string } {
  const url = new URL(address);
  const fragment = new URLSearchParams(url.hash.slice(1));
  const found = fragment.get("token") ?? url.searchParams.get("token");
  if (fragment.has("token")) {
    fragment.delete("token");
    url.hash = fragment.toString();
  }
  if (url.searchParams.has("token")) url.searchParams.delete("token");
  // Tokens hold no spaces, so one here was an unescaped plus.
  return { token: found?.replaceAll(" ", "+") || null, rest: url.href };
}

/** People paste the whole sign-in link as often as the token. */
export function tokenFromPaste(text: string): string {
  const pasted = text.trim().replace(/^Bearer\s+/i, "");
  return (/^https?:/.test(pasted) && URL.canParse(pasted) && takeToken(pasted).token) || pasted;
}

/** `fetch` throws on anything else in a header, which would look like a lost connection. */
export function fitsInHeader(token: string): boolean {
  return /^[!-~]+$/.test(token);
}
