import type { ReactNode } from "react";
import type { Access } from "../access/SignedIn";
import { signOut } from "../access/session";
import { Brand } from "./Brand";
import { go, place } from "./navigation";
import { writePlace } from "./place";
import { SampleNotice } from "./SampleNotice";
import { useStore } from "./store";
import "./header.css";

interface Props {
  access: Access;
  /** The other page, which opens on the same workspace. */
  link: { path: string; label: string };
  children?: ReactNode;
}

export function Header({ access: { viewer, workspaces }, link, children }: Props) {
  const { workspace } = useStore(place);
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
          onChange={(event) => go({ workspace: event.target.value, at: null, trace: null })}
        >
          {names.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        {children}
        <nav aria-label="Pages">
          <a href={link.path + writePlace({ workspace })}>{link.label}</a>
          <button
            type="button"
            title={`Signed in as ${viewer.name} (${viewer.role.toLowerCase()})`}
            onClick={signOut}
          >
            Sign out
          </button>
        </nav>
      </header>
      {isSample && <SampleNotice workspaces={workspaces} />}
    </>
  );
}
