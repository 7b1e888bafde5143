import { type FormEvent, useState } from "react";
import { useCommander } from "../memory/asking";
import { Refusal } from "../trust/Governing";
import { formatCount } from "../usage/figures";
import { type Manners, SetNudges } from "./nudging";

const hour = (time: string) => time.slice(0, 5);

export function NudgeSettings({ manners, changes }: { manners: Manners; changes: boolean }) {
  const { run, busy, refusal } = useCommander();
  const [open, setOpen] = useState(false);
  const { quietFrom, quietUntil, cooldownMinutes, dailyCap, scopes, speaker } = manners;
  const quiet = quietFrom === quietUntil ? "" : `, and none from ${hour(quietFrom)} to ${hour(quietUntil)}`;

  const save = async (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const text = (name: string) => String(form.get(name));
    const input = {
      quietFrom: text("quietFrom"),
      quietUntil: text("quietUntil"),
      cooldownMinutes: Number(text("cooldownMinutes")),
      dailyCap: Number(text("dailyCap")),
      scopes: text("scopes")
        .split("\n")
        .flatMap((line) => line.trim() || []),
      speaker: text("speaker").trim(),
    };
    if (await run(SetNudges, input)) setOpen(false);
  };

  return (
    <>
      <p className="plain-note">
        At most {formatCount(dailyCap)} a day, {formatCount(cooldownMinutes, "minute")} apart{quiet}.{" "}
        {changes && (
          <button type="button" className="plain-link" aria-expanded={open} onClick={() => setOpen(!open)}>
            Settings
          </button>
        )}
      </p>
      {changes && open && (
        <form className="nudge-settings" aria-label="Nudge settings" onSubmit={save}>
          <label>
            Quiet from
            <input name="quietFrom" type="time" required defaultValue={hour(quietFrom)} />
          </label>
          <label>
            Quiet until
            <input name="quietUntil" type="time" required defaultValue={hour(quietUntil)} />
          </label>
          <label>
            Minutes apart
            <input name="cooldownMinutes" type="number" min={0} required defaultValue={cooldownMinutes} />
          </label>
          <label>
            Most in a day
            <input name="dailyCap" type="number" min={0} required defaultValue={dailyCap} />
          </label>
          <label className="nudge-wide">
            Your scopes, one a line
            <textarea name="scopes" rows={Math.max(2, scopes.length)} defaultValue={scopes.join("\n")} />
          </label>
          <label className="nudge-wide">
            Your name in them
            <input name="speaker" placeholder="Whoever speaks" defaultValue={speaker ?? ""} />
          </label>
          <button type="submit" className="button primary" disabled={busy}>
            Save
          </button>
          <Refusal text={refusal} />
        </form>
      )}
    </>
  );
}
