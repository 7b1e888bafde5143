import { expect, test } from "vitest";
import { census, resources } from "./gauges";

test("processing counts as active, the dormant not at all, and rare states only when they occur", () => {
  const states = ["ACTIVE", "PROCESSING", "BLOCKED"] as const;
  const organisms = [
    ...states.map((state) => ({ state, dormant: false })),
    { state: "IDLE" as const, dormant: true },
  ];
  expect(Object.fromEntries(census(organisms))).toEqual({ active: 2, blocked: 1, idle: 0 });
  expect(census([{ state: "WAITING", dormant: false, paused: true }])).toContainEqual(["paused", 1]);
});

test("a disk of unknown size has no share", () => {
  const health = {
    cpuPercent: 12.4,
    memoryUsedBytes: 1,
    memoryTotalBytes: 4,
    diskUsedBytes: 0,
    diskTotalBytes: 0,
  };
  expect(resources({ ...health, databaseBytes: 999.9e6 })).toEqual({
    CPU: "12%",
    Memory: "25%",
    Disk: "–",
    Database: "1.0 GB",
  });
});
