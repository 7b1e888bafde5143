"""An agent that explains itself and remembers through mindscape-client alone. It calls no model."""

import time

from mindscape_client import Organism

DAYS_UNREAD = {"shopping list": 200, "rose pruning": 3, "passport number": 400}

gardener = Organism(
    "gardener",
    label="Note Gardener",
    description="Archives the notes that nobody reads.",
    zone="acting",
    overrides=["skip"],
)
gardener.remember("Never archive my passport number.", scope="notes", speaker="user", key="wish")


@gardener.tool
def archive(note: str) -> str:
    time.sleep(0.1)
    del DAYS_UNREAD[note]
    return f"archive/{note}.md"


def tend(note: str, days: int) -> None:
    if days < 90:
        gardener.thought(f"It was read {days} days ago, so it stays")
    elif wishes := [found.text for found in gardener.recall(note, scope="notes") if note in found.text]:
        gardener.withheld(f"Archive {note}", reason=f"The owner said: {wishes[0]}")
    else:
        choice = gardener.decision(
            f"What to do with {note}",
            chosen="archive",
            rejected={"delete": "That cannot be undone", "keep": f"Nobody has read it for {days} days"},
        )
        with gardener.step("Move it", caused_by=choice):
            archive(note)


with gardener.run(), gardener.milestone("Tend the notes", reason="It is the nightly round") as round:
    notes = dict(DAYS_UNREAD)
    for done, (note, days) in enumerate(notes.items()):
        gardener.state("active", metric=f"{done} of {len(notes)}", sub_label=note, progress=done / len(notes))
        with gardener.step(f"Weigh {note}", detail={"days_unread": days}):
            tend(note, days)
    with gardener.waiting("the backup"):
        time.sleep(0.1)
    gardener.change("Notes in use", before=len(notes), after=len(DAYS_UNREAD))
    round.output = f"{len(notes) - len(DAYS_UNREAD)} archived"

gardener.state("idle", metric=round.output)
print(round.output)
