import { useState } from "react";
import { firstTraceCommands } from "./firstTrace";
import "./welcome.css";

export function Welcome({ workspace }: { workspace: string }) {
  const [{ exporter, curl, needsToken }] = useState(() =>
    firstTraceCommands(location.origin, workspace, Date.now()),
  );
  const option = workspace === "default" ? "" : ` -w ${workspace}`;
  return (
    <section className="panel welcome" aria-label="Send a first trace">
      <div>
        <h2>Send a first trace</h2>
        <p>
          This workspace is empty. It takes OTLP/HTTP, as protobuf or JSON, at{" "}
          <code>{location.origin}/v1/traces</code>.{" "}
          {needsToken ? (
            <>
              First make a token: <code>TOKEN=$(mindscape token create my-agent{option})</code>.
            </>
          ) : (
            "A sender on the server's own machine needs no token."
          )}{" "}
          What arrives appears here at once.
        </p>
        <div className="welcome-ways">
          <Command title="Point an OpenTelemetry exporter here" text={exporter} />
          <Command title="Or send one span from a terminal" text={curl} />
        </div>
        <p>
          For a coding agent, run <code>mindscape connect claude-code{option}</code> or{" "}
          <code>mindscape connect codex{option}</code>. Transcripts and traces that are already in files come
          in with <code>mindscape import PATH{option}</code>.
        </p>
      </div>
    </section>
  );
}

function Command({ title, text }: { title: string; text: string }) {
  const [copied, setCopied] = useState(false);
  return (
    <figure aria-label={title}>
      <figcaption>
        {title}
        {isSecureContext && (
          <button
            type="button"
            className="button"
            onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true))}
            onBlur={() => setCopied(false)}
          >
            {copied ? "Copied" : "Copy"}
          </button>
        )}
      </figcaption>
      <pre>{text}</pre>
    </figure>
  );
}
