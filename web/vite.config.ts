import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: "../mindscape/static",
    emptyOutDir: true,
    reportCompressedSize: false,
    // The playground's editor is megabytes by nature; the first page never loads it.
    chunkSizeWarningLimit: 5000,
    rolldownOptions: {
      input: { index: "index.html", playground: "playground.html" },
      // GraphiQL ships directives meant for the React compiler, which has already run on it.
      onLog: (level, log, report) => {
        if (log.code !== "MODULE_LEVEL_DIRECTIVE") report(level, log);
      },
    },
  },
  worker: { format: "es" },
  // A process for each file would take several times as long as the tests do.
  test: { env: { TZ: "Europe/Berlin" }, isolate: false, unstubGlobals: true, testTimeout: 60_000 },
});
