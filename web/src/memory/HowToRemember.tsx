import { Command } from "../shell/Command";
import "../shell/welcome.css";

export function HowToRemember({ workspace, scope }: { workspace: string; scope: string }) {
  const option = workspace === "default" ? "" : ` -w ${workspace}`;
  return (
    <div className="memory-blank">
      <section className="welcome" aria-label="Fill this memory">
        <h2>Nothing is remembered {scope === "default" ? "yet" : "in this scope"}</h2>
        <p>Give it messages. The people, places and promises in them appear here, each with its sources.</p>
        <Command
          title="Remember a sentence"
          text={`mindscape remember "Noor moved to Lisbon last week."${option}`}
        />
        <Command
          title="Import what your coding agents were asked"
          text={`mindscape import ~/.claude/projects ~/.codex/sessions${option}`}
        />
        <Command
          title="Let Claude Code remember and recall"
          text={`mindscape connect claude-code${option}`}
        />
        <p>
          Any MCP client can do the same at <code>{location.origin}/mcp</code>.
        </p>
      </section>
    </div>
  );
}
