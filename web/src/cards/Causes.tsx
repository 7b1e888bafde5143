import { graphql, type ResultOf } from "../api/graphql";
import { select } from "../shell/selection";
import { formatMoment, fromIso } from "../time/instant";
import { BriefFields } from "./brief";
import { Glyph } from "./Glyph";
import { Row } from "./Row";
import { Fold, Section } from "./sections";
import { KINDS, standingOfSpan } from "./words";

export const CauseFields = graphql(
  `fragment CardCause on Cause {
    relation effect sentence reason origin event { position } span { ...CardBrief organism }
  }`,
  [BriefFields],
);

type Cause = ResultOf<typeof CauseFields>;

const RELATIONS: Record<Cause["relation"], string> = {
  SUBJECT: "This is",
  SOURCE: "Came from",
  ASKED_BY: "Asked for by",
  LINKED: "Set off by",
  PARENT: "Part of",
  ABOUT: "About",
};

/** What led to the chain's first link, and what led to that, back to the origin. */
export function Causes({ chain }: { chain: Cause[] }) {
  const links = chain.map((cause, place) => ({ ...cause, place })).slice(1);
  if (links.length === 0)
    return <Section title="Causes">It began here: nothing is recorded as its cause.</Section>;
  return (
    <div className="cards-causes">
      <Fold title="Causes">
        {links.map(({ span, place, ...link }) =>
          span ? (
            <Row
              key={place}
              glyph={<Glyph of={span.kind} tone={standingOfSpan(span).tone} />}
              // A cause of something other than the link above it needs the whole sentence, which names both.
              title={
                link.effect === place - 1 ? `${RELATIONS[link.relation]}: ${span.summary}` : link.sentence
              }
              note={link.reason}
              facts={[link.origin && "Origin", KINDS[span.kind], formatMoment(fromIso(span.startedAt))]}
              onClick={(event) => select({ kind: "span", traceId: span.traceId, spanId: span.spanId }, event)}
            />
          ) : (
            <li key={place}>
              <p className="cards-row">
                <Glyph of="OTHER" tone="quiet" />
                <span className="cards-quiet">{link.sentence}</span>
              </p>
            </li>
          ),
        )}
      </Fold>
    </div>
  );
}
