"""The Nightly Garden: half a minute of upkeep at three in the morning."""

from datetime import timedelta

from mindscape.domain.organisms import OrganismState
from mindscape.domain.steps import StepOutcome
from mindscape.entrypoints.sample.scene import CHEAP, Scene


def nightly_garden(scene: Scene) -> None:
    faded, notes = scene.chance.randint(9, 19), scene.chance.randint(8, 16)

    def at(second: int) -> None:
        scene.now = scene.start + timedelta(seconds=second)

    with scene.work(
        "assistant", "Nightly Garden", "It is three o'clock, and nobody needs me.", done="All tended"
    ):
        with scene.work("checkup", "Look over the machine", "The night's work needs room.", done="All well"):
            for part in ("Disk: 61% full", "Memory: 38% in use", "The index opens"):
                scene.step(part, 0.7)
        at(3)
        with scene.work(
            "decay",
            "Fade old memories",
            "Unused ones crowd out the rest.",
            how="30-day half-life",
            done=f"{faded} faded",
        ):
            scene.step("Score 2,310 memories", 2.4)
            scene.progress(0.6, "1,400 of 2,310", "Scoring by age and by use.")
            scene.withhold("Fade the family's birthdays", "They are pinned as evergreen.")
            scene.step(f"Move {faded} to the archive", 2.2)
            scene.change("Memories in use", "2,310", f"{2310 - faded:,}")
        at(10)
        with scene.work(
            "reindex",
            "Embed changed notes",
            "Search finds only what is embedded.",
            how="vectors and keywords",
            done=f"{notes} notes",
        ):
            scene.decide(
                "How much to embed",
                "Changed notes only",
                f"Only {notes} changed.",
                {"All notes": "Twenty minutes, for the same result."},
            )
            scene.tool("read_file", 1, "notes/*.md, changed since yesterday", f"{notes} notes")
            scene.progress(0.5, f"{notes // 2} of {notes}", "Embedding.")
            scene.step(f"Embed {notes} notes", 3)
        at(16)
        with scene.work("feeds", "Read the feeds", "Two followed topics are open.", done="41 read, 2 kept"):
            scene.tool("web_fetch", 2, "https://feeds.example/gardening", "41 new posts")
            scene.think("Most of these repeat last week's.")
            scene.withhold(
                "Answer a question about pruning", "I read these feeds; I was never asked to post."
            )
            scene.about(1.5)
        at(20)
        with scene.work(
            "tagger", "Tag what was kept", "Tags decide what reaches the briefing.", done="2 tagged"
        ):
            scene.model(
                CHEAP, 2.5, "Rate these two posts.", "Frost on Thursday: relevant, new. Seed swap: relevant."
            )
        at(24)
        _backup(scene)
        at(28)
        with scene.work(
            "consistency", "Compare notes and index", "Reindexing has just changed it.", done="No orphans"
        ):
            scene.tool("sql_query", 1.2, "Notes without a vector, and vectors without a note", "0 rows")
        at(30)
        with scene.work(
            "low-power", "Unload models", "Nothing is due before the briefing.", done="Asleep until 6:45"
        ):
            scene.step("Unload the embedder", 1)
            scene.change("Memory in use", "38%", "11%")
        at(32)


def _backup(scene: Scene) -> None:
    why = "A day's notes exist only once."
    if scene.start.toordinal() % 3:
        with scene.work("backup", "Back up the day", why, how="to the second disk", done="12 MB copied"):
            scene.tool("shell", 2.6, "rsync -a notes/ /mnt/spare/notes/", "sent 12.4M bytes")
        return
    error = "rsync: /mnt/spare is not mounted"
    with scene.work("backup", "Back up the day", why, outcome=StepOutcome.ERROR, message=error):
        scene.tool("shell", 0.6, "rsync -a notes/ /mnt/spare/notes/", error, failed=True)
        scene.decide(
            "Where to copy to",
            "Nowhere tonight",
            "The owner should know.",
            {"The same disk": "That is no backup."},
        )
    scene.wait(0.01)
    scene.state(
        "backup", OrganismState.BLOCKED, metric="Not copied", reasoning=error, waiting_for="The second disk"
    )
