import { Facts } from "../plain/Facts";
import { formatCount } from "../usage/figures";
import { ArchivePart } from "./Archive";
import { useVisit } from "./asking";
import { Reread } from "./Corrections";
import { Opener } from "./Dialog";
import { tinted } from "./Dot";
import { Erasure } from "./Erasure";
import { ALL_TIERS, type Count, KINDS, kindsShown, nameTier, TIERS, total } from "./kinds";
import { Gauge, Part } from "./Part";
import { chooseScope } from "./scope";

/** The scope as a whole, while no entity is open. */
export function Overview({ episodes, counts }: { episodes: number; counts: Count[] }) {
  const { scope, curates } = useVisit();
  const all = total(counts);
  const most = Math.max(1, ...kindsShown(counts).map((kind) => total(counts, { kind })));
  const choices = {
    "All in this scope that has some text": { scope, text: "" },
    "All in the workspace that has some text, spans too": { text: "" },
    "This whole scope": { scope },
  };
  return (
    <aside className="panel memory-panel memory-overview" aria-label="This scope">
      <div className="memory-panel-head">
        <div>
          <p className="plain-note">Scope</p>
          <h2>{scope}</h2>
        </div>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else to focus. */}
      <div className="plain-scroll" tabIndex={0}>
        <div className="memory-part">
          <Facts
            className="memory-figures"
            facts={{ Messages: formatCount(episodes), Entities: formatCount(all) }}
          />
          {curates && (
            <div className="memory-actions">
              <Opener label="Reprocess">{(close) => <Reread onClose={close} />}</Opener>
              <Opener label="Erase" className="button memory-final">
                {(close) => (
                  <Erasure
                    title="Erase"
                    choices={choices}
                    onErased={({ text }) => text || chooseScope(null)}
                    onClose={close}
                  />
                )}
              </Opener>
            </div>
          )}
        </div>
        <Part title="Tiers">
          {ALL_TIERS.map((tier) => {
            const count = total(counts, { tier });
            return (
              <div key={tier}>
                <Gauge name={nameTier(tier)} share={count / Math.max(1, all)} figure={formatCount(count)} />
                <p className="plain-note">{TIERS[tier].meaning}</p>
              </div>
            );
          })}
        </Part>
        <ArchivePart messages={episodes} entities={all} />
        <Part title="Kinds">
          {kindsShown(counts).map((kind) => {
            const count = total(counts, { kind });
            return (
              <div key={kind} style={tinted(kind)}>
                <Gauge name={KINDS[kind].label} share={count / most} figure={formatCount(count)} />
              </div>
            );
          })}
        </Part>
        <p className="memory-part plain-note">
          Choose an entity to see its facts, its sources and its history.
        </p>
      </div>
    </aside>
  );
}
