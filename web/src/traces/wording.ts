/** A coding agent's turns all bear one name, so their words tell them apart. */
export function titleOf(trace: {
  name: string;
  inputPreview: string | null;
  project: string | null;
}): string {
  const turn = trace.project !== null || /^(Prompt|Command)$/.test(trace.name);
  return (turn && trace.inputPreview) || trace.name;
}

export function folderOf(path: string): string {
  return path.split(/[\\/]/).filter(Boolean).at(-1) ?? path;
}
