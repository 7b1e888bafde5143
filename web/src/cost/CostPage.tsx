export default function CostPage() {
  return null;
}
