import { useState } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { Pager, usePages } from "../shell/Pager";
import { formatDay, fromIso } from "../time/instant";
import { formatCount } from "../usage/figures";
import { useMemory, useVisit } from "./asking";
import { attribution } from "./attribution";
import { CorrectFact } from "./commands";
import { Dialog, Field, Opener, Option } from "./Dialog";
import { type Named, NamedFields, openEntity, tinted } from "./Dot";
import { EntityPicker } from "./EntityPicker";
import { nameRelation } from "./kinds";
import { Part } from "./Part";

const PER_PAGE = 6;

const FactsQuery = graphql(
  `query MemoryFacts($at: DateTime, $scope: String!, $id: ID!, $current: Boolean!, $first: Int!, $after: String) {
    mind(at: $at) {
      entity(scope: $scope, id: $id) {
        facts(current: $current, first: $first, after: $after) {
          totalCount
          pageInfo { hasNextPage endCursor }
          nodes {
            id relation current since until corrected sourceCount
            subject { ...MemoryNamed }
            object { ...MemoryNamed }
            confidence { score }
            sources(first: 2) { quotation episode { position speaker author } }
            endedBy { quotation episode { position speaker author } }
          }
        }
      }
    }
  }`,
  [NamedFields],
);

type Fact = NonNullable<ResultOf<typeof FactsQuery>["mind"]["entity"]>["facts"]["nodes"][number];

export function FactList({ id, current }: { id: string; current: boolean }) {
  const pages = usePages(id);
  const page = useMemory(FactsQuery, { id, current, first: PER_PAGE, after: pages.after }).data?.entity
    ?.facts;
  if (!page?.totalCount) return null;
  return (
    <Part title={current ? "Facts" : "Ended facts"} figure={formatCount(page.totalCount)}>
      <ul>
        {page.nodes.map((fact) => (
          <FactRow key={fact.id} fact={fact} />
        ))}
      </ul>
      {(page.pageInfo.hasNextPage || pages.index > 0) && (
        <Pager pages={pages} size={PER_PAGE} noun="fact" labels={["Previous", "Next"]} page={page} />
      )}
    </Part>
  );
}

function FactRow({ fact }: { fact: Fact }) {
  const { scope, curates } = useVisit();
  const { since, until, endedBy } = fact;
  const end = (entity: Named) => (
    <button type="button" style={tinted(entity.kind)} onClick={() => openEntity(scope, entity.id)}>
      {entity.name}
    </button>
  );
  const notes = [
    [
      since && `${until ? "from" : "since"} ${formatDay(fromIso(since))}`,
      until && `until ${formatDay(fromIso(until))}`,
    ]
      .filter(Boolean)
      .join(" "),
    `confidence ${fact.confidence.score.toFixed(2)}`,
    fact.sourceCount > 1 && formatCount(fact.sourceCount, "source"),
    fact.corrected && "corrected",
  ];
  return (
    <li className="memory-fact">
      <p className="memory-triple">
        {end(fact.subject)} {nameRelation(fact.relation)} {end(fact.object)}
      </p>
      {fact.sources.map((source) => (
        <Quotation key={`${source.episode.position} ${source.quotation}`} source={source} />
      ))}
      {endedBy && <Quotation source={endedBy} lead="Ended by " />}
      <div className="memory-tools">
        <span className="plain-note">{notes.filter(Boolean).join(" · ")}</span>
        {curates && (
          <Opener label="Edit" className="memory-quiet-button">
            {(close) => <FactCorrection fact={fact} onClose={close} />}
          </Opener>
        )}
      </div>
    </li>
  );
}

function Quotation({ source, lead }: { source: Fact["sources"][number]; lead?: string }) {
  const speaker = attribution(source.episode);
  return (
    <p className="memory-quotation" data-unsent>
      {lead}
      <q>{source.quotation}</q> {speaker && <span>{speaker}</span>}
    </p>
  );
}

function FactCorrection({ fact, onClose }: { fact: Fact; onClose: () => void }) {
  const { scope } = useVisit();
  const [retract, setRetract] = useState(false);
  const [words, setWords] = useState(nameRelation(fact.relation));
  const [object, setObject] = useState<Named | null>(null);
  const typed = words.trim().replace(/\s+/g, "_");
  const relation = typed && typed !== fact.relation ? typed : undefined;
  const change = retract ? { retract } : { relation, object: object?.id };
  return (
    <Dialog
      title="Correct a fact"
      verb={retract ? "Retract" : "Replace"}
      ready={retract || !!relation || !!object}
      onSubmit={(run) => run(CorrectFact, { scope, id: fact.id, ...change })}
      onClose={onClose}
    >
      <p>
        <b>{fact.subject.name}</b> {nameRelation(fact.relation)} <b>{fact.object.name}</b>
      </p>
      <Option checked={retract} onChange={() => setRetract(!retract)}>
        It never held
      </Option>
      {!retract && (
        <>
          <Field label="Relation" value={words} onChange={setWords} />
          <EntityPicker
            label="Another object"
            without={[fact.subject.id, fact.object.id]}
            value={object}
            onChoose={setObject}
          />
        </>
      )}
    </Dialog>
  );
}
