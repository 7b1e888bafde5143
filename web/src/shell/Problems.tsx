import { useConnection } from "../api/answers";
import { OFFLINE } from "../api/feed";
import { useStore } from "./store";

export function Problems() {
  const connection = useConnection();
  const problems = [...useStore(connection.problems).values()].flat();
  const messages = new Set(problems.filter(({ code }) => code !== OFFLINE).map(({ message }) => message));
  return (
    <div className="problems">
      {problems.some(({ code }) => code === OFFLINE) && (
        <p role="alert" className="problem passing">
          The connection to the server is lost. Reconnecting…
        </p>
      )}
      {[...messages].map((message) => (
        <p role="alert" className="problem" key={message}>
          {message}
        </p>
      ))}
    </div>
  );
}
