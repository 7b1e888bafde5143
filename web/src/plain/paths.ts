const partsOf = (path: string) => path.split(/[/\\]/).filter(Boolean);

/** A project's folder, with as many folders above it as tell it from the others. */
export function nameProject(path: string, others: readonly string[] = []): string {
  const tail = (whole: string, length: number) => partsOf(whole).slice(-length).join("/");
  for (let length = 1; length <= partsOf(path).length; length++) {
    const name = tail(path, length);
    if (others.every((other) => other === path || tail(other, length) !== name)) return name;
  }
  return path;
}

export function withinProject(path: string, project: string | null): string {
  const inside = project && [`${project}/`, `${project}\\`].some((start) => path.startsWith(start));
  return inside ? path.slice(project.length + 1) : path;
}
