import { withFilters } from "../plain/filters";
import { go } from "../shell/navigation";

export function openInInbox(id: string, list?: "all"): void {
  go({ view: "inbox", filters: withFilters("inbox", { list, open: id }) });
}

export function openTrust({ agent, action }: { agent: string; action: string }): void {
  go({ view: "trust", filters: withFilters("trust", { agent, action }) });
}
