export function FloatingWaterfall() {
  return null;
}
