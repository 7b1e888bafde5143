import { useMemo } from "react";
import type { Access } from "../access/SignedIn";
import { graphql } from "../api/graphql";
import { Calm, useMoment } from "../plain/Calm";
import { Choice } from "../plain/Choice";
import { BackToLive, Empty, Unanswered } from "../plain/Empty";
import { place } from "../shell/navigation";
import { useStore } from "../shell/store";
import { formatMoment } from "../time/instant";
import { formatCount } from "../usage/figures";
import { ArchiveChoice } from "./Archive";
import { useMemory, useRevision, useVisit, VisitContext } from "./asking";
import { Dot, tinted } from "./Dot";
import { EntityPanel } from "./EntityPanel";
import { useMemoryFilters } from "./filters";
import { Graph } from "./Graph";
import { HowToRemember } from "./HowToRemember";
import { ALL_TIERS, type Count, KINDS, kindsShown, nameTier, type Tier, total } from "./kinds";
import { Listing } from "./Listing";
import { MessagePanel } from "./MessagePanel";
import { Overview } from "./Overview";
import { ScopeChoice, useScopes } from "./scope";
import "../readable/readable.css";
import "./memory.css";
import "./panel.css";

const PAUSE_MS = 3000;

const CountsQuery = graphql(`query MemoryCounts($at: DateTime, $scope: String!) {
  mind(at: $at) { strata(scope: $scope, first: 1) { episodes counts { tier kind count } } }
}`);

export default function MemoryPage({ access }: { access: Access }) {
  return (
    <Calm pauseMs={PAUSE_MS}>
      <Scoped viewer={access.viewer} />
    </Calm>
  );
}

function Scoped({ viewer }: Pick<Access, "viewer">) {
  const { scope, names } = useScopes(useRevision());
  const curates = useMoment().at === null && viewer.role === "OWNER";
  const visit = useMemo(() => (scope === undefined ? null : { scope, curates }), [scope, curates]);
  if (!visit) return <div aria-busy />;
  return (
    <VisitContext value={visit}>
      <div className="memory">
        <Explorer names={names} viewer={viewer} />
      </div>
    </VisitContext>
  );
}

function Explorer({ names, viewer }: Pick<Access, "viewer"> & { names: string[] }) {
  const { scope } = useVisit();
  const { at } = useMoment();
  const entities = useStore(place).selection.filter((each) => each.kind === "entity");
  const open = entities.findLast((each) => each.scope === scope)?.id ?? null;
  const [{ message }] = useMemoryFilters();
  const asked = useMemory(CountsQuery, {});
  const strata = asked.data?.strata;
  return (
    <>
      <div className="memory-bar">
        <span className="plain-note" aria-hidden="true">
          Scope
        </span>
        <ScopeChoice scope={scope} names={names} />
        {!!strata?.episodes && <Narrowing counts={strata.counts} />}
        {at !== null && (
          <p className="memory-tense">
            As it was at {formatMoment(at)}
            {viewer.role === "OWNER" && <span>Corrections are made in the present</span>}
          </p>
        )}
      </div>
      <Unanswered asked={asked} what="memory" />
      {strata?.episodes === 0 &&
        (at !== null && names.includes(scope) ? (
          <Empty title="Nothing was remembered yet at this instant">
            <BackToLive />
          </Empty>
        ) : (
          <HowToRemember workspace={viewer.workspace} scope={scope} />
        ))}
      {!!strata?.episodes && (
        <div className="memory-body" key={scope} data-open={open !== null || message !== undefined}>
          <Listing open={open} />
          <Graph open={open} />
          {open ? (
            <EntityPanel key={open} id={open} />
          ) : message ? (
            <MessagePanel position={Number(message)} />
          ) : (
            <Overview {...strata} />
          )}
        </div>
      )}
    </>
  );
}

function Narrowing({ counts }: { counts: Count[] }) {
  const [{ kind, tier }, change] = useMemoryFilters();
  return (
    <>
      <Choice
        label="Tier"
        any="All tiers"
        value={tier ?? ""}
        options={ALL_TIERS}
        name={(each) => nameTier(each as Tier)}
        onChoose={(each) => change({ tier: (each || undefined) as Tier | undefined })}
      />
      <ArchiveChoice />
      <fieldset className="memory-kinds" aria-label="Kinds">
        {kindsShown(counts).map((each) => (
          <button
            type="button"
            key={each}
            className="memory-chip"
            style={tinted(each)}
            aria-pressed={each === kind}
            onClick={() => change({ kind: each === kind ? undefined : each })}
          >
            <Dot kind={each} /> {KINDS[each].label}{" "}
            <small>{formatCount(total(counts, { kind: each, tier }))}</small>
          </button>
        ))}
      </fieldset>
    </>
  );
}
