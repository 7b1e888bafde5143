import { expect, test } from "vitest";
import { firstTraceCommands } from "./firstTrace";

test.each([
  ["http://127.0.0.1:4318", "default", false],
  ["http://[::1]:4318", "default", false],
  ["http://localhost:4318", "staging", true],
  ["https://mind.example.org", "default", true],
])("commands for %s and the workspace %s carry a token: %s", (origin, workspace, needed) => {
  const { exporter, curl } = firstTraceCommands(origin, workspace, 1_700_000_000_000);
  expect([exporter, curl].map((command) => command.includes("$TOKEN"))).toEqual([needed, needed]);
});
