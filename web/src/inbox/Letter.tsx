import { Facts } from "../plain/Facts";
import { Exact } from "./ExactText";

export const EMAIL_AGENT = "mindscape.email";

/** The Email Agent's arguments as the mail that they make. An edit may have left them any shape. */
export function Letter({ json }: { json: string }) {
  const given: Record<string, unknown> = JSON.parse(json);
  const [from, to, subject, body] = ["from", "to", "subject", "body"].map((name) => {
    const text = given[name];
    return typeof text === "string" && <Exact key={name} text={text} />;
  });
  return (
    <figure className="account-letter" aria-label="The message">
      <Facts className="" facts={{ From: from, To: to, Subject: subject }} />
      <p>{body}</p>
    </figure>
  );
}
