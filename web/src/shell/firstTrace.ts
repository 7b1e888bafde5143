const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Shell commands that send a trace to this workspace of this server. */
export function firstTraceCommands(origin: string, workspace: string, nowMs: number) {
  const needsToken = workspace !== "default" || !LOOPBACK.test(new URL(origin).hostname);
  const exporter = [
    `export OTEL_EXPORTER_OTLP_ENDPOINT=${origin}`,
    "export OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf",
    ...(needsToken ? ['export OTEL_EXPORTER_OTLP_HEADERS="Authorization=Bearer%20$TOKEN"'] : []),
  ].join("\n");
  const curl = [
    `curl ${origin}/v1/traces`,
    ...(needsToken ? ['-H "Authorization: Bearer $TOKEN"'] : []),
    `-H 'Content-Type: application/json' -d '{"resourceSpans":[{
  "resource":{"attributes":[{"key":"service.name",
    "value":{"stringValue":"my-agent"}}]},
  "scopeSpans":[{"spans":[{"name":"hello",
    "traceId":"${randomHex(16)}",
    "spanId":"${randomHex(8)}",
    "startTimeUnixNano":"${nowMs - 1200}000000",
    "endTimeUnixNano":"${nowMs}000000"}]}]}]}'`,
  ].join(" \\\n  ");
  return { exporter, curl, needsToken };
}

function randomHex(bytes: number): string {
  const values = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(values, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
