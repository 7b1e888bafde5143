import { Fragment } from "react";
import { Lead } from "./Lead";
import "./parts.css";

interface Part {
  text: string;
  about: string | null;
  invented?: boolean;
}

/** Words with their links. They are only ever shown as text. */
export function Parts({ parts }: { parts: readonly Part[] }) {
  return parts.map(({ text, about, invented }, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: a part has no identity but its place
    <Fragment key={index}>
      {invented ? (
        <span className="talk-invented">
          <s>{text}</s> <small>not in the log</small>
        </span>
      ) : about ? (
        <Lead to={about}>{text}</Lead>
      ) : (
        text
      )}
    </Fragment>
  ));
}
