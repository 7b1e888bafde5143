import { useEffect } from "react";
import { useAnswer } from "../api/answers";
import { type Draft, Drafts } from "./readings";

/** Follows the replies of one thread. A draft goes with its thread, and with the connection. */
export function Following({ thread, onDraft }: { thread: string; onDraft: (draft?: Draft) => void }) {
  const { data, problems } = useAnswer(Drafts, { thread });
  const draft = problems.length === 0 ? data?.replies : undefined;
  useEffect(() => {
    onDraft(draft);
    return () => onDraft(undefined);
  }, [draft, onDraft]);
  return null;
}
