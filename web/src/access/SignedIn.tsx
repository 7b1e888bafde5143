import { type ReactNode, useState } from "react";
import { ConnectionContext, useAnswer } from "../api/answers";
import { Connection } from "../api/connection";
import { isPassing } from "../api/feed";
import { graphql, type ResultOf } from "../api/graphql";
import { go, place } from "../shell/navigation";
import { ENTRANCE } from "../shell/place";
import { useStore } from "../shell/store";
import { Doorway, SignIn } from "./SignIn";
import { refuse, session, signOut } from "./session";

const AccessQuery = graphql(`
  query Access {
    viewer { name role workspace }
    workspaces { name sample }
  }
`);

export type Access = ResultOf<typeof AccessQuery>;
type Content = (access: Access) => ReactNode;

/** Shows its content once a token has opened a workspace, and starts it afresh when either changes. */
export function SignedIn({ children }: { children: Content }) {
  const { token, refused } = useStore(session);
  const { workspace } = useStore(place);
  if (!token) return <SignIn refused={refused} />;
  return <Connected key={`${token} ${workspace}`} token={token} workspace={workspace} content={children} />;
}

function Connected(props: { token: string; workspace: string | null; content: Content }) {
  // The socket opens with the first subscription and closes with the last, so there is nothing to dispose.
  const [connection] = useState(
    () => new Connection(props.token, props.workspace, () => refuse(props.token)),
  );
  return (
    <ConnectionContext value={connection}>
      <Admitted workspace={props.workspace} content={props.content} />
    </ConnectionContext>
  );
}

function Admitted({ workspace, content }: { workspace: string | null; content: Content }) {
  const { data, problems } = useAnswer(AccessQuery, {});
  if (data) return content(data);
  const [problem] = problems;
  if (!problem) return null;
  return (
    <Doorway>
      <h1>{isPassing(problem) ? "Waiting for the server" : "This workspace cannot be opened"}</h1>
      <p role="alert" className="doorway-problem">
        {problem.message}
      </p>
      {isPassing(problem) && <p>The page keeps trying by itself.</p>}
      <div className="doorway-actions">
        {workspace && (
          <button
            type="button"
            className="button primary"
            onClick={() => go({ workspace: null, ...ENTRANCE })}
          >
            Open my workspace
          </button>
        )}
        <button type="button" className="button" onClick={signOut}>
          Sign out
        </button>
      </div>
    </Doorway>
  );
}
