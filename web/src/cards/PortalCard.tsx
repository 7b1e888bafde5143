import { graphql } from "../api/graphql";
import { formatCount } from "../usage/figures";
import { BriefFields } from "./brief";
import { type About, Card } from "./Card";
import { Glyph } from "./Glyph";
import { type Listed, SpanRow } from "./Row";
import { Figures, Fold, Tally } from "./sections";
import { useSurvey } from "./survey";
import { Who } from "./Who";

const KINDS = { MCP_SERVER: "An MCP server", FAMILY: "A family of tools", TOOL: "One tool" };
// The server lists no more.
const MOST_IN_FLIGHT = 50;

const Traffic = graphql(
  `query CardPortal($at: DateTime, $id: ID!) {
    mind(at: $at) {
      portal(id: $id) {
        name kind outside callCount errorCount
        tools { name callCount errorCount }
        organisms { name callCount errorCount }
        inFlight { ...CardBrief }
        failures: calls(failed: true, first: 3) { nodes { ...CardBrief } }
        calls(first: 8) { nodes { ...CardBrief } }
      }
    }
  }`,
  [BriefFields],
);

export function PortalCard({ selected }: About<"portal">) {
  const answer = useSurvey(Traffic, { id: selected.id });
  const portal = answer.data?.portal;
  return (
    <Card
      selected={selected}
      answer={answer}
      icon={<Glyph of="portal" />}
      kind="Portal"
      title={portal?.name ?? selected.id}
    >
      {portal && (
        <>
          <p className="cards-quiet">
            {KINDS[portal.kind]}. By its name, it {portal.outside ? "leads beyond" : "stays on"} the agent's
            machine.
          </p>
          <Figures
            figures={{
              Calls: formatCount(portal.callCount),
              Failed: formatCount(portal.errorCount),
              "In flight": `${portal.inFlight.length}${portal.inFlight.length < MOST_IN_FLIGHT ? "" : "+"}`,
            }}
          />
          <Fold title="Tools">
            {portal.tools.map(({ name, callCount, errorCount }) => (
              <Tally key={name} count={callCount} noun="call" errors={errorCount}>
                <span className="clip" title={name}>
                  {name}
                </span>
              </Tally>
            ))}
          </Fold>
          <Fold title="Used by">
            {portal.organisms.map(({ name, callCount, errorCount }) => (
              <Tally key={name} count={callCount} noun="call" errors={errorCount}>
                <Who id={name} />
              </Tally>
            ))}
          </Fold>
          <Fold title="Calls in flight">{portal.inFlight.map(row)}</Fold>
          <Fold title="Latest failures">{portal.failures.nodes.map(row)}</Fold>
          <Fold title="Recent calls">{portal.calls.nodes.map(row)}</Fold>
        </>
      )}
    </Card>
  );
}

function row(span: Listed) {
  return <SpanRow key={span.traceId + span.spanId} span={span} />;
}
