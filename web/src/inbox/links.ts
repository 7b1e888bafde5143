import { withFilters } from "../plain/filters";
import { go } from "../shell/navigation";
import { readPlace } from "../shell/place";

export function openInInbox(id: string, list?: "all"): void {
  go({ view: "inbox", filters: withFilters("inbox", { list, open: id }) });
}

export function openTrust({ agent, action }: { agent: string; action: string }): void {
  const { view } = readPlace("view=trust");
  go({ view, filters: withFilters(view, { agent, action }) });
}
