import { type ReactNode, useState } from "react";
import { Brand } from "../shell/Brand";
import { signIn } from "./session";
import { tokenFromPaste } from "./token";
import "./access.css";

export function Doorway({ children }: { children: ReactNode }) {
  return (
    <main className="doorway ms">
      <div className="doorway-card">
        <Brand />
        {children}
      </div>
    </main>
  );
}

export function SignIn({ refused }: { refused: boolean }) {
  const [text, setText] = useState("");
  return (
    <Doorway>
      <h1>Sign in</h1>
      <p>
        Open the link that <code>mindscape serve</code> printed when it started, or paste it here.
      </p>
      {refused && (
        <p role="alert" className="doorway-problem">
          That token was not accepted. It may be mistyped or revoked, or belong to another server.
        </p>
      )}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          signIn(tokenFromPaste(text));
        }}
      >
        <label>
          Token or sign-in link
          <input
            type="password"
            autoComplete="current-password"
            required
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        </label>
        <button type="submit" className="button primary">
          Sign in
        </button>
      </form>
      <p>
        Not your server? Its owner can make you a token with{" "}
        <code>mindscape token create NAME --role viewer</code>.
      </p>
    </Doorway>
  );
}
