import { session } from "../access/session";
import { place } from "../shell/navigation";
import { toLocalText } from "../time/instant";
import { type Line, screenText } from "./screenText";
import { sharingScreen } from "./switches";

// Remembered messages carry `data-unsent`: they reach a model only by way of their sensitivity.
const UNSENT = "[data-unsent], dialog, select, textarea, .reef-tucked, .reef-hint, .unseen:not(.reef-twin *)";
const ROW = "li, tr, dl > div, button, p, pre, h1, h2, h3, h4, summary";
const REGION = ":is(section, aside, nav, ul.reef-twin)[aria-label]";
const SELECTED = `[aria-current=true]:not(.inbox-tabs *), :is(.reef-twin, .memory-web) [aria-pressed=true],
  .cards-card > header, .waterfall-detail-head`;

type Bounds = Pick<DOMRect, "left" | "top" | "right" | "bottom">;

/** The view, and the words that are within the viewport at this moment. The reef's are those of its twin. */
export function screenNow(): string | null {
  const main = document.querySelector("main");
  if (!main || !sharingScreen.get()) return null;
  const rows = new Map<Element, string[]>();
  const foot = document.querySelector(".page > footer")?.getBoundingClientRect().top ?? innerHeight;
  gather(main, { left: 0, top: 0, right: innerWidth, bottom: Math.min(foot, innerHeight) }, rows);
  const lines = [...rows].map(
    ([row, words]): Line => ({
      region: row.closest(REGION)?.ariaLabel ?? "Page",
      text: words.join(" ").replace(/\s+/g, " ").trim(),
      selected: row.closest(SELECTED) !== null,
    }),
  );
  const { view, at } = place.get();
  const when = at === null ? "live" : `as it was at ${toLocalText(at)}, local time`;
  return screenText(`The ${view} view, ${when}. A line after >>> is selected.`, lines, session.get().token);
}

function gather(element: Element, within: Bounds, rows: Map<Element, string[]>): void {
  const style = getComputedStyle(element);
  if (element.matches(UNSENT) || style.display === "none" || style.visibility === "hidden") return;
  const bounds = style.overflow === "visible" ? within : shared(within, element.getBoundingClientRect());
  if (isEmpty(bounds)) return;
  const folded = element instanceof HTMLDetailsElement && !element.open;
  const range = document.createRange();
  for (const node of element.childNodes) {
    if (node instanceof Element) {
      if (!folded || node.matches("summary")) gather(node, bounds, rows);
    } else if (node instanceof Text && node.data.trim()) {
      range.selectNode(node);
      const drawn = element.matches(".unseen") ? element : range;
      if (isEmpty(shared(bounds, drawn.getBoundingClientRect()))) continue;
      const row = element.closest(ROW) ?? element;
      rows.set(row, [...(rows.get(row) ?? []), node.data]);
    }
  }
}

function shared(a: Bounds, b: Bounds): Bounds {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

const isEmpty = ({ left, top, right, bottom }: Bounds) => right <= left || bottom <= top;
