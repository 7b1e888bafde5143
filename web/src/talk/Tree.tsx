import { isFields } from "../readable/json";

const SHORT = 40;

const isBranch = (value: unknown) => typeof value === "object" && value !== null;
const isShort = (value: unknown) => !isBranch(value) && String(value).length <= SHORT;

/** `slowest_steps` and `slowestSteps` alike. A name from the user's data, such as `db.name`, stays as it is. */
function titled(name: string): string {
  if (!/^[a-z][a-zA-Z\d_]*$/.test(name)) return name;
  const words = name.replaceAll("_", " ").replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Any JSON, as headings and rows. */
export function Tree({ value }: { value: unknown }) {
  if (Array.isArray(value)) {
    if (value.every(isShort)) return value.join(", ") || "None";
    return (
      <ul>
        {value.map((item, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: an item has no identity but its place
          <li key={index}>
            <Tree value={item} />
          </li>
        ))}
      </ul>
    );
  }
  if (isFields(value)) {
    return (
      <dl>
        {Object.entries(value).map(([name, field]) => (
          <div key={name} data-wide={Array.isArray(field) ? field.some(isBranch) : isBranch(field)}>
            <dt>{titled(name)}</dt>
            <dd>
              <Tree value={field} />
            </dd>
          </div>
        ))}
      </dl>
    );
  }
  if (typeof value === "boolean") return value ? "Yes" : "No";
  const text = String(value ?? "None");
  return text.includes("\n") ? <pre>{text}</pre> : text;
}
