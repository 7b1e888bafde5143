import { graphql } from "../api/graphql";
import { Choice } from "../plain/Choice";
import { formatDay, fromIso } from "../time/instant";
import { formatCount } from "../usage/figures";
import { useCommander, useMemory, useVisit } from "./asking";
import { Refusal } from "./Dialog";
import type { Entity } from "./entity";
import { type Filters, useMemoryFilters } from "./filters";
import { Gauge, Part } from "./Part";
import "./archive.css";

const ArchiveQuery = graphql(`query MemoryArchive($at: DateTime, $scope: String!) {
  mind(at: $at) { archive(scope: $scope) { messages entities } }
}`);

const Reactivate = graphql(`mutation Reactivate($input: ReactivateInput!) {
  receipt: reactivate(input: $input) { errors { message } }
}`);

const CHOICES = { hide: "In use", only: "Archived" };
const FADING = "It halves in 30 days without use";

export const archivedOf = ({ archived }: Filters) => (archived ? archived === "only" : undefined);

export function ArchiveChoice() {
  const [{ archived }, change] = useMemoryFilters();
  return (
    <Choice
      label="Archive"
      any="Any salience"
      value={archived ?? ""}
      options={Object.keys(CHOICES)}
      name={(each) => CHOICES[each as keyof typeof CHOICES]}
      onChoose={(each) => change({ archived: (each || undefined) as Filters["archived"] })}
    />
  );
}

/** How much of a scope's messages and entities has faded. */
export function ArchivePart({ messages, entities }: { messages: number; entities: number }) {
  const archive = useMemory(ArchiveQuery, {}).data?.archive;
  if (!archive) return null;
  const gauge = (name: string, count: number, all: number) => (
    <Gauge name={name} share={count / Math.max(1, all)} figure={formatCount(count)} />
  );
  return (
    <Part title="Archived">
      {gauge("Messages", archive.messages, messages)}
      {gauge("Entities", archive.entities, entities)}
      <p className="plain-note">Unused for 90 days. An agent's recall brings it back.</p>
    </Part>
  );
}

export function SaliencePart({ entity }: { entity: Entity }) {
  const { salience, archived, evergreen, lastUsedAt } = entity;
  const state = evergreen ? "Evergreen" : archived ? "Archived" : "In use";
  return (
    <Part title="Salience">
      <Gauge name={state} note={FADING} share={salience} figure={salience.toFixed(2)} />
      <p className="plain-note">
        {evergreen
          ? "While it is pinned, neither it nor its messages fade."
          : `Last mentioned or recalled on ${formatDay(fromIso(lastUsedAt))}.`}
      </p>
    </Part>
  );
}

/** Among a message's tools. */
export function Faded({ episode }: { episode: { key: string; salience: number; archived: boolean } }) {
  const { scope, curates } = useVisit();
  const { run, busy, refusal } = useCommander();
  return (
    <>
      {!episode.archived && (
        <span className="memory-salience" title={FADING}>
          Salience {episode.salience.toFixed(2)}
        </span>
      )}
      {curates && episode.archived && (
        <button
          type="button"
          className="plain-link"
          disabled={busy}
          onClick={() => run(Reactivate, { scope, keys: [episode.key] })}
        >
          Reactivate
        </button>
      )}
      <Refusal text={refusal} />
    </>
  );
}
