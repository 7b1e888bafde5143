import { useState } from "react";

/** Something to type, with a button that copies it. */
export function Command({ title, text }: { title: string; text: string }) {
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
