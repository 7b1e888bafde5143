import { graphql } from "../api/graphql";
import { Calm, useCalm } from "../plain/Calm";
import { Icon, IconButton } from "../plain/Icon";
import { Parts } from "./Parts";
import { narrating } from "./switches";
import "./narration.css";

const PAUSE_MS = 3000;

const NarrationQuery = graphql(
  "query TalkNarration($at: DateTime) { mind(at: $at) { narration { parts { text about } } } }",
);

export default function Narration() {
  return (
    <section className="talk-narration" aria-label="Narration">
      <Icon name="speech" />
      <Calm pauseMs={PAUSE_MS}>
        <Line />
      </Calm>
      <IconButton icon="close" label="End the narration" onClick={() => narrating.set(false)} />
    </section>
  );
}

function Line() {
  const { data, busy } = useCalm(NarrationQuery, {});
  return (
    <p aria-live="polite" aria-busy={busy}>
      <Parts parts={data?.narration.parts ?? []} />
    </p>
  );
}
