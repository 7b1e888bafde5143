import { useState } from "react";
import { useCommander, useVisit } from "./asking";
import { AliasEntity, CorrectEntity, MergeEntities, PinEntity, RenameEntity, Reprocess } from "./commands";
import { Dialog, Field, Opener, Option, Refusal } from "./Dialog";
import { Dot, type Named, openEntity } from "./Dot";
import { EntityPicker } from "./EntityPicker";
import { Erasure } from "./Erasure";
import type { Entity } from "./entity";
import { ALL_KINDS, KINDS, type Kind } from "./kinds";
import { Split } from "./Sources";

interface Props {
  entity: Named;
  onClose: () => void;
}

/** What the owner can do to an entity. */
export function Corrections({ entity }: { entity: Entity }) {
  const { scope } = useVisit();
  const { run, refusal } = useCommander();
  const { id, name, pinned } = entity;
  return (
    <>
      <fieldset className="memory-actions" aria-label="Corrections">
        <Opener label="Rename">{(close) => <Rename entity={entity} onClose={close} />}</Opener>
        <Opener label="Add alias">{(close) => <Alias entity={entity} onClose={close} />}</Opener>
        <Opener label="Change kind">{(close) => <Retype entity={entity} onClose={close} />}</Opener>
        <button
          type="button"
          className="button"
          title="A pinned entity is evergreen, and stays in L1"
          onClick={() => run(PinEntity, { scope, id, pinned: !pinned })}
        >
          {pinned ? "Unpin" : "Pin"}
        </button>
        <Opener label="Merge">{(close) => <Merge entity={entity} onClose={close} />}</Opener>
        <Opener label="Split">{(close) => <Split entity={entity} onClose={close} />}</Opener>
        <Opener label="Reprocess">{(close) => <Reread entity={entity} onClose={close} />}</Opener>
        <Opener label="Erase" className="button memory-final">
          {(close) => (
            <Erasure
              title={`Erase ${name}`}
              choices={{ "Every message that mentions it is erased whole.": { scope, entity: id } }}
              onErased={() => openEntity(scope, null)}
              onClose={close}
            />
          )}
        </Opener>
      </fieldset>
      <Refusal text={refusal} />
    </>
  );
}

function Rename({ entity, onClose }: Props) {
  const { scope } = useVisit();
  const [name, setName] = useState(entity.name);
  return (
    <Dialog
      title={`Rename ${entity.name}`}
      verb="Rename"
      ready={name.trim() !== "" && name !== entity.name}
      onSubmit={(run) => run(RenameEntity, { scope, id: entity.id, name })}
      onClose={onClose}
    >
      <Field label="Name" value={name} onChange={setName} />
      <p className="plain-note">The old name stays as an alias.</p>
    </Dialog>
  );
}

function Alias({ entity, onClose }: Props) {
  const { scope } = useVisit();
  const [alias, setAlias] = useState("");
  return (
    <Dialog
      title={`Another name for ${entity.name}`}
      verb="Add alias"
      ready={alias.trim() !== ""}
      onSubmit={(run) => run(AliasEntity, { scope, id: entity.id, alias })}
      onClose={onClose}
    >
      <Field label="Alias" value={alias} onChange={setAlias} />
      <p className="plain-note">Mentions of that name that are of the same kind join this entity.</p>
    </Dialog>
  );
}

function Retype({ entity, onClose }: Props) {
  const { scope } = useVisit();
  const [kind, setKind] = useState<Kind | null>(entity.kind);
  return (
    <Dialog
      title={`What is ${entity.name}?`}
      verb="Correct"
      ready={kind !== entity.kind}
      onSubmit={(run) => run(CorrectEntity, { scope, id: entity.id, kind, wrong: kind === null })}
      onClose={onClose}
    >
      <div role="radiogroup" aria-label="Kind" className="memory-two-columns">
        {ALL_KINDS.map((each) => (
          <Option key={each} group="kind" checked={each === kind} onChange={() => setKind(each)}>
            <Dot kind={each} /> {KINDS[each].label}
          </Option>
        ))}
        <Option group="kind" checked={kind === null} onChange={() => setKind(null)}>
          No entity at all
        </Option>
      </div>
      {kind === null && (
        <p className="plain-note">
          It is hidden with its facts, and new mentions are skipped. The messages stay.
        </p>
      )}
    </Dialog>
  );
}

function Merge({ entity, onClose }: Props) {
  const { scope } = useVisit();
  const [into, setInto] = useState<Named | null>(null);
  return (
    <Dialog
      title={`Merge ${entity.name}`}
      verb="Merge"
      ready={into !== null}
      onClose={onClose}
      onSubmit={async (run) => {
        const receipt = into && (await run(MergeEntities, { scope, id: entity.id, into: into.id }));
        if (receipt) openEntity(scope, into.id);
        return receipt;
      }}
    >
      <EntityPicker label="Into" without={[entity.id]} value={into} onChoose={setInto} />
      <p className="plain-note">
        The one that you choose keeps its name and kind. Its history can undo this.
      </p>
    </Dialog>
  );
}

/** Without an entity, the whole scope. */
export function Reread({ entity, onClose }: { entity?: Named; onClose: () => void }) {
  const { scope } = useVisit();
  return (
    <Dialog
      title={`Reprocess ${entity?.name ?? scope}`}
      verb="Reprocess"
      onSubmit={(run) => run(Reprocess, { scope, entity: entity?.id })}
      onClose={onClose}
    >
      <p>
        {entity ? "The messages that mention it" : "All its messages"} are read again in the background, with
        today's extractor and your corrections.
      </p>
    </Dialog>
  );
}
