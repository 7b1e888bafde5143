const WORDS = {
  ACTIVE: "active",
  PROCESSING: "active",
  WAITING: "waiting",
  BLOCKED: "blocked",
  PAUSED: "paused",
  IDLE: "idle",
};
const ALWAYS = ["active", "idle"];

/** How many organisms are in each state. A rare state is left out while nobody is in it. */
export function census(
  organisms: readonly { state: keyof typeof WORDS; dormant: boolean; paused?: boolean }[],
): [string, number][] {
  const awake = organisms
    .filter(({ dormant, paused }) => paused || !dormant)
    .map(({ state, paused }) => WORDS[paused ? "PAUSED" : state]);
  return [...new Set(Object.values(WORDS))]
    .map((word): [string, number] => [word, awake.filter((each) => each === word).length])
    .filter(([word, count]) => count > 0 || ALWAYS.includes(word));
}

interface Health {
  cpuPercent: number;
  memoryUsedBytes: number;
  memoryTotalBytes: number;
  diskUsedBytes: number;
  diskTotalBytes: number;
  databaseBytes: number;
}

export function resources(health: Health): Record<string, string> {
  const share = (part: number, whole: number) => (whole ? `${Math.round((100 * part) / whole)}%` : "–");
  const megabytes = health.databaseBytes / 1e6;
  return {
    CPU: share(health.cpuPercent, 100),
    Memory: share(health.memoryUsedBytes, health.memoryTotalBytes),
    Disk: share(health.diskUsedBytes, health.diskTotalBytes),
    Database: megabytes < 999.5 ? `${Math.round(megabytes)} MB` : `${(megabytes / 1000).toFixed(1)} GB`,
  };
}
