import type { MouseEvent, ReactNode } from "react";
import type { Access } from "../access/SignedIn";
import { signOut } from "../access/session";
import { WaitingCount } from "../inbox/WaitingCount";
import { Brand } from "./Brand";
import { go, place } from "./navigation";
import { ENTRANCE, VIEWS, type View, writePlace } from "./place";
import { SampleNotice } from "./SampleNotice";
import { useStore } from "./store";
import "./header.css";

interface Props {
  access: Access;
  view: View | "playground";
  children?: ReactNode;
}

const TITLES: Record<View, string> = {
  reef: "Reef",
  morning: "Morning",
  inbox: "Inbox",
  senses: "Senses",
  memory: "Memory",
  patterns: "Patterns",
  meditation: "Meditation",
  traces: "Traces",
  runs: "Runs",
  cost: "Cost",
  trust: "Trust",
  policy: "Policy",
  board: "Board",
  audit: "Audit",
};

function open(event: MouseEvent, view: View): void {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go({ view });
}

export function Header({ access: { viewer, workspaces }, view, children }: Props) {
  const here = useStore(place);
  const names = [...new Set([...workspaces.map(({ name }) => name), viewer.workspace])];
  const isSample = workspaces.some(({ name, sample }) => sample && name === viewer.workspace);
  return (
    <>
      <header className="header ms">
        <h1>
          <Brand />
        </h1>
        <select
          aria-label="Workspace"
          title="Workspace"
          value={viewer.workspace}
          onChange={(event) => go({ workspace: event.target.value, ...ENTRANCE })}
        >
          {names.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <nav aria-label="Pages">
          {VIEWS.map((each) => (
            <a
              key={each}
              href={`/${writePlace({ ...here, view: each })}`}
              aria-current={each === view ? "page" : undefined}
              onClick={view === "playground" ? undefined : (event) => open(event, each)}
            >
              {TITLES[each]}
              {each === "inbox" && <WaitingCount />}
            </a>
          ))}
          <a
            href={`/playground${writePlace({ workspace: here.workspace })}`}
            aria-current={view === "playground" ? "page" : undefined}
          >
            Playground
          </a>
        </nav>
        <div className="header-tools">
          {children}
          <button
            type="button"
            title={`Signed in as ${viewer.name} (${viewer.role.toLowerCase()})`}
            onClick={signOut}
          >
            Sign out
          </button>
        </div>
      </header>
      {isSample && <SampleNotice workspaces={workspaces} />}
    </>
  );
}
