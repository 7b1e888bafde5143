import { createElement, Fragment } from "react";

/** The server's own words at even places, and what it quotes at odd ones. A lone backtick stays as it is. */
export function partsOf(text: string): string[] {
  return text.split(/`([^`]*)`/);
}

/** A text of the server's. What it quotes is set as code, and nothing in it is ever markup. */
export function Quoting({ text }: { text: string }) {
  return partsOf(text).map((part, key) => createElement(key % 2 ? "code" : Fragment, { key }, part));
}
