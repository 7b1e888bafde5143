/** Shapes as SVG path data. A creature's radius is 100 here, and y runs down. */

const STEPS = 5;

/** A smooth limb through joints, each written as `x y halfWidth` and parted by commas. */
export function limb(joints: string): string {
  const points = joints.split(",").map((joint) => joint.trim().split(" ").map(Number));
  const last = points.length - 1;
  const along = (t: number, axis: number) => {
    const index = Math.min(Math.floor(t), last - 1);
    const at = (offset: number) => points[Math.max(0, Math.min(last, index + offset))]?.[axis] ?? 0;
    return catmullRom(at(-1), at(0), at(1), at(2), t - index);
  };
  const edge = (step: number, side: number) => {
    const t = step / STEPS;
    const [before, after] = [Math.max(0, t - 0.01), Math.min(last, t + 0.01)];
    const heading = Math.atan2(along(after, 1) - along(before, 1), along(after, 0) - along(before, 0));
    const reach = side * along(t, 2);
    return point(along(t, 0) + reach * Math.sin(heading), along(t, 1) - reach * Math.cos(heading));
  };
  const steps = Array.from({ length: last * STEPS + 1 }, (_, step) => step);
  const [out, back] = [steps.map((step) => edge(step, 1)), steps.map((step) => edge(step, -1)).reverse()];
  // A radius that is too small grows to fit, which rounds each end whatever its width.
  return `M${out.join(" ")}A.1 .1 0 0 1 ${back.join("L")}A.1 .1 0 0 1 ${out[0]}Z`;
}

/** A feather, flame or ear, pointed at both ends. `bend` bows it to one side. */
export function leaf(x: number, y: number, tipX: number, tipY: number, width: number, bend = 0): string {
  const length = Math.hypot(tipX - x, tipY - y);
  const bulge = (by: number) =>
    point((x + tipX) / 2 + (2 * by * (tipY - y)) / length, (y + tipY) / 2 - (2 * by * (tipX - x)) / length);
  return `M${x} ${y}Q${bulge(bend + width)} ${tipX} ${tipY}Q${bulge(bend - width)} ${x} ${y}Z`;
}

export function disc(x: number, y: number, width: number, height = width): string {
  return `M${x - width} ${y}a${width} ${height} 0 1 1 ${2 * width} 0a${width} ${height} 0 1 1 ${-2 * width} 0Z`;
}

export function sparkle(x: number, y: number, r: number): string {
  return `M${x} ${y - r}q0 ${r} ${r} ${r}q${-r} 0 ${-r} ${r}q0 ${-r} ${-r} ${-r}q${r} 0 ${r} ${-r}Z`;
}

function point(x: number, y: number): string {
  return `${x.toFixed(1)} ${y.toFixed(1)}`;
}

function catmullRom(a: number, b: number, c: number, d: number, t: number): number {
  return b + (t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))) / 2;
}
