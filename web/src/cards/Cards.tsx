import { lazy, Suspense } from "react";
import { place } from "../shell/navigation";
import { useStore } from "../shell/store";
import "./column.css";

const Column = lazy(() => import("./Column"));

export function Cards() {
  const { selection } = useStore(place);
  if (selection.length === 0) return null;
  return (
    <Suspense fallback={<div className="cards" aria-busy="true" />}>
      <Column />
    </Suspense>
  );
}
