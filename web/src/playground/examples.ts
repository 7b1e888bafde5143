const files = import.meta.glob<string>("../../../graphql/examples/*.graphql", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** The example operations, in the order of the numbers that their file names start with. */
export const examples = Object.entries(files)
  .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
  .map(([, query]) => ({ query }));
