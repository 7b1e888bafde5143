import { useState } from "react";
import { Command } from "./Command";
import { firstTraceCommands } from "./firstTrace";
import "./welcome.css";

const WAYS = ["A coding agent", "OpenTelemetry", "Your own Python", "One span"] as const;

export default function Welcome({ workspace }: { workspace: string }) {
  const [{ exporter, curl, needsToken }] = useState(() =>
    firstTraceCommands(location.origin, workspace, Date.now()),
  );
  const [way, setWay] = useState<(typeof WAYS)[number]>(WAYS[0]);
  const option = workspace === "default" ? "" : ` -w ${workspace}`;
  const access = needsToken && (
    <p>
      First make a token: <code>TOKEN=$(mindscape token create my-agent{option})</code>
    </p>
  );
  return (
    <section className="welcome" aria-label="Connect an agent">
      <h2>Bring this reef to life</h2>
      <p>This workspace is empty. Connect an agent, and what it does appears here at once.</p>
      <div className="welcome-ways">
        {WAYS.map((each) => (
          <button
            type="button"
            className="button"
            key={each}
            aria-pressed={each === way}
            onClick={() => setWay(each)}
          >
            {each}
          </button>
        ))}
      </div>
      {way === "A coding agent" && (
        <>
          <Command title="See Claude Code live" text={`mindscape connect claude-code${option}`} />
          <Command title="See Codex live" text={`mindscape connect codex${option}`} />
          <Command
            title="Or only import their history"
            text={`mindscape import ~/.claude/projects ~/.codex/sessions${option}`}
          />
          <p>
            After <code>make run</code>, the command is <code>.venv/bin/mindscape</code>.
          </p>
        </>
      )}
      {way === "OpenTelemetry" && (
        <>
          {access}
          <Command title="Point an OpenTelemetry exporter here" text={exporter} />
        </>
      )}
      {way === "Your own Python" && (
        <>
          <Command title="Install the client, from a clone of Mindscape" text="pip install ./client" />
          <Command title="Let a process explain itself" text={python(workspace)} />
        </>
      )}
      {way === "One span" && (
        <>
          {access}
          <Command title="Send one span from a terminal" text={curl} />
        </>
      )}
    </section>
  );
}

function python(workspace: string): string {
  const client = workspace === "default" ? "" : `, client=Client(workspace="${workspace}")`;
  return `from mindscape_client import ${client && "Client, "}Organism

gardener = Organism("gardener"${client})
with gardener.milestone("Prune old notes"):
    gardener.thought("Nothing here was read since March")`;
}
