/** Whether a preview only says again, whole or cut short, one of the texts that are shown already. */
export function repeats(preview: string | null, shown: (string | null | undefined)[]): boolean {
  if (preview === null) return false;
  return shown.some((text) =>
    preview.endsWith("…") ? text?.startsWith(preview.slice(0, -1)) : text === preview,
  );
}
