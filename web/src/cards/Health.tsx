import { graphql } from "../api/graphql";
import { formatDuration, formatMoment, fromIso } from "../time/instant";
import { formatCount } from "../usage/figures";
import { Figures, Meter, Section } from "./sections";
import { useSurvey } from "./survey";
import { formatBytes, formatShare } from "./words";

export const MONITOR = "mindscape.health";

const Sample = graphql(`query CardHealth($at: DateTime) {
  mind(at: $at) {
    health { at cpuPercent memoryUsedBytes memoryTotalBytes diskUsedBytes diskTotalBytes databaseBytes lagEvents lagMs }
  }
}`);

export function Health() {
  const health = useSurvey(Sample, {}).data?.health;
  if (!health) return null;
  const cpu = health.cpuPercent / 100;
  return (
    <Section title={`Health at ${formatMoment(fromIso(health.at))}`}>
      <Meter name="CPU" share={cpu} figure={formatShare(cpu)} />
      <Meter name="Memory" {...filled(health.memoryUsedBytes, health.memoryTotalBytes)} />
      <Meter name="Disk" {...filled(health.diskUsedBytes, health.diskTotalBytes)} />
      <Figures
        figures={{
          Database: formatBytes(health.databaseBytes),
          "Events behind": formatCount(health.lagEvents),
          Lag: formatDuration(health.lagMs),
        }}
      />
    </Section>
  );
}

function filled(used: number, total: number) {
  return {
    share: used / Math.max(1, total),
    figure: `${formatBytes(used)} of ${formatBytes(total)}`,
  };
}
