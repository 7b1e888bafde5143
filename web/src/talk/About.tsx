import { Lead } from "./Lead";
import { Named } from "./Named";
import { summon } from "./summoning";

export function About({ about, pointed }: { about: string[]; pointed: string[] }) {
  const elsewhere = pointed.length > 0 && [...pointed].sort().join() !== [...about].sort().join();
  if (about.length === 0 && !elsewhere) return null;
  return (
    <div className="talk-about">
      {about.length > 0 && (
        <ul aria-label="About">
          {about.map((key) => (
            <li key={key} className="clip">
              <Lead to={key}>
                <Named about={key} />
              </Lead>
            </li>
          ))}
        </ul>
      )}
      {elsewhere && (
        <button type="button" className="plain-link" onClick={() => summon()}>
          {about.length > 0 ? "Switch to the selection" : "Talk about the selection"}
        </button>
      )}
    </div>
  );
}
