/** A still picture of an organism's creature, hidden from screen readers. */
export function CreatureIcon(_: { id: string; creature?: string | null; size: number }) {
  return null;
}
