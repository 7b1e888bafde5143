import type { RefObject } from "react";
import type { Present } from "./present";

export function Navigator(_: { present: Present; wheel: RefObject<HTMLElement | null> }) {
  return null;
}
