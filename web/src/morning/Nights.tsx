import { useId, useState } from "react";
import type { Access } from "../access/SignedIn";
import { useAnswer } from "../api/answers";
import { graphql, type ResultOf } from "../api/graphql";
import { Diary } from "../diary/Diary";
import { useCommander } from "../memory/asking";
import { Dialog, Opener, Refusal } from "../memory/Dialog";
import { useMoment } from "../plain/Calm";
import { Choice } from "../plain/Choice";
import { useFilters } from "../plain/filters";
import { isPeriod } from "../plain/period";
import { useTickingRevision } from "../plain/ticking";
import { formatMoment, fromIso } from "../time/instant";

const LONGER = ["30", "90"];
const CHECKS = { dream: isPeriod, days: (days: string) => LONGER.includes(days) };

const GardenQuery = graphql(`query Garden {
  garden { timeZone timeZoneChosen nextNightAt paused requested running step }
}`);

const DreamNow = graphql("mutation DreamNow { receipt: dream { errors { message } } }");

const SetTimeZone = graphql(`mutation SetTimeZone($input: SetTimeZoneInput!) {
  receipt: setTimeZone(input: $input) { errors { message } }
}`);

type Garden = ResultOf<typeof GardenQuery>["garden"];

export function Nights({ role }: Pick<Access["viewer"], "role">) {
  const [{ dream, days = "" }, choose] = useFilters("morning", CHECKS);
  const garden = useAnswer(GardenQuery, {}, useTickingRevision()).data?.garden;
  const live = useMoment().at === null;
  const { run, busy, refusal } = useCommander();
  return (
    <section className="morning-card" aria-label="Dream diary">
      <header>
        <h2>Dream diary</h2>
        {garden && live && role === "OWNER" && (
          <>
            <Opener label={`Time zone: ${garden.timeZone}`}>
              {(close) => <Zone garden={garden} onClose={close} />}
            </Opener>
            <button
              type="button"
              className="button primary"
              disabled={busy || garden.requested || garden.running}
              onClick={() => run(DreamNow, undefined)}
            >
              Dream now
            </button>
          </>
        )}
      </header>
      <Refusal text={refusal} />
      <div className="morning-outlook">
        <p className="plain-note" role="status">
          {garden && live && outlookOf(garden)}
        </p>
        <Choice
          label="Days"
          any="7 days"
          value={days}
          options={LONGER}
          name={(each) => `${each} days`}
          onChoose={(each) => choose({ days: each || undefined })}
        />
      </div>
      <Diary role={role} days={Number(days || 7)} marked={dream} />
    </section>
  );
}

function outlookOf({ paused, running, requested, step, nextNightAt }: Garden): string {
  if (paused) return "The Nightly Garden is paused.";
  if (running) return step ? `Dreaming: ${step}…` : "Dreaming…";
  if (requested) return "A night is about to begin…";
  if (!nextNightAt) return "No night begins by the clock.";
  return `The next night begins ${formatMoment(fromIso(nextNightAt)).slice(0, -3)}, your time.`;
}

function Zone({ garden, onClose }: { garden: Garden; onClose: () => void }) {
  const [zone, setZone] = useState(garden.timeZoneChosen ? garden.timeZone : "");
  const zones = useId();
  return (
    <Dialog
      title="The workspace's time zone"
      verb="Set"
      onSubmit={(run) => run(SetTimeZone, { timeZone: zone.trim() || null })}
      onClose={onClose}
    >
      <p>Nights and mornings come by its clock. Leave it empty for that of the server's machine.</p>
      <label className="memory-field">
        Time zone
        <input
          list={zones}
          value={zone}
          placeholder="Europe/Lisbon"
          onChange={(event) => setZone(event.target.value)}
        />
      </label>
      <datalist id={zones}>
        {Intl.supportedValuesOf("timeZone").map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </Dialog>
  );
}
