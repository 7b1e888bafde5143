import { graphql, type ResultOf } from "../api/graphql";
import { Calm, useCalm, useMoment } from "../plain/Calm";
import { Choice, PeriodChoice } from "../plain/Choice";
import { BackToLive, Empty, HowToRecord, Unanswered } from "../plain/Empty";
import { nameProject } from "../plain/paths";
import { todayAt, ZONE } from "../plain/period";
import { Report } from "./Report";
import { type Scope, useChosenScope } from "./scope";
import "./cost.css";

const PAUSE_MS = 20_000;
// The lists read every call in their period, which beyond this many is too slow to do unasked.
const MOST_CALLS_UNASKED = 50_000;

const OutlineQuery = graphql(`
  query CostOutline($at: DateTime, $zone: String!) {
    mind(at: $at) {
      cost {
        usage { llmCalls }
        days: groups(by: DAY, timeZone: $zone, last: 500) { nodes { key } }
        projects: groups(by: PROJECT, first: 200) { nodes { key: label } }
        models: groups(by: MODEL, first: 200) { nodes { key } }
      }
    }
  }
`);

type Outline = ResultOf<typeof OutlineQuery>["mind"]["cost"];

export default function CostPage() {
  return (
    <Calm pauseMs={PAUSE_MS}>
      <Cost />
    </Calm>
  );
}

function Cost() {
  const asked = useCalm(OutlineQuery, { zone: ZONE });
  const { at } = useMoment();
  const outline = asked.data?.cost;
  return (
    <section className="panel cost" aria-label="Cost" aria-busy={asked.busy}>
      <Unanswered asked={asked} what="cost" />
      {outline && outline.usage.llmCalls > 0 && <Scoped outline={outline} today={todayAt(at)} />}
      {outline && outline.usage.llmCalls === 0 && (
        <Empty title={at === null ? "No model calls yet" : "No model had been called by this instant"}>
          <p>This page shows where the money went, at list prices.</p>
          {at === null ? <HowToRecord /> : <BackToLive />}
        </Empty>
      )}
    </section>
  );
}

function Scoped({ outline, today }: { outline: Outline; today: string }) {
  const [chosen, setChosen] = useChosenScope();
  const keysOf = ({ nodes }: Outline["days"]) => nodes.flatMap(({ key }) => key ?? []).sort();
  const months = [...new Set(keysOf(outline.days).map((day) => day.slice(0, 7)))];
  const projects = keysOf(outline.projects);
  const opening = outline.usage.llmCalls > MOST_CALLS_UNASKED ? (months.at(-1) ?? "") : "";
  const scope: Scope = { period: opening, project: "", model: "", ...chosen };
  const narrow = (change: Partial<Scope>) => {
    const { period, project, model } = { ...chosen, ...change };
    // An empty period is a choice too: all time, where the page would open on a month.
    setChosen({ period, project: project || undefined, model: model || undefined });
  };
  const part = (name: keyof Scope) => ({
    value: scope[name],
    onChoose: (value: string) => narrow({ [name]: value }),
  });
  return (
    <>
      <header className="panel-head cost-head">
        <h2>Cost</h2>
        <PeriodChoice months={months} {...part("period")} />
        <Choice
          label="Project"
          any="All projects"
          options={projects}
          name={(path) => nameProject(path, projects)}
          {...part("project")}
        />
        <Choice label="Model" any="All models" options={keysOf(outline.models)} {...part("model")} />
        <p className="plain-note">US dollars at list prices or your own rates, not a subscription’s bill.</p>
      </header>
      <Report scope={scope} today={today} projects={projects} onNarrow={narrow} />
    </>
  );
}
