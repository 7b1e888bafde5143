"""What a made-up assistant does at the edges of the day."""

from mindscape.domain.organisms import OrganismState
from mindscape.domain.steps import StepOutcome
from mindscape.entrypoints.sample.scene import CHEAP, Scene

COPY = "rsync -a photos/ /mnt/spare/photos/"


def read_feeds(scene: Scene) -> None:
    with scene.work("feeds", "Read the feeds", "Two followed topics are open.", done="41 read, 2 kept"):
        scene.tool("web_fetch", 2, "https://feeds.example/gardening", "41 new posts")
        scene.think("Most of these repeat last week's.")
        scene.withhold("Answer a question about pruning", "I read these feeds; I was never asked to post.")
        with scene.work("tagger", "Tag what was kept", "Tags decide what is passed on.", done="2 tagged"):
            rating = "Frost on Thursday: relevant, new. Seed swap: relevant."
            scene.model(CHEAP, 2.5, "Rate these two posts.", rating)


def copy_photos(scene: Scene) -> None:
    why = "A day's photos exist only once."
    if scene.start.toordinal() % 3:
        with scene.work("photos", "Copy the photos", why, how="to the second disk", done="12 MB copied"):
            scene.tool("shell", 2.6, COPY, "sent 12.4M bytes")
            scene.change("Photos with a copy", "2,310", "2,314")
        return
    error = "rsync: /mnt/spare is not mounted"
    with scene.work("photos", "Copy the photos", why, outcome=StepOutcome.ERROR, message=error):
        scene.tool("shell", 0.6, COPY, error, failed=True)
        scene.decide(
            "Where to copy to",
            "Nowhere today",
            "The owner should know.",
            {"The same disk": "That is no copy."},
        )
    scene.wait(0.01)
    scene.state(
        "photos", OrganismState.BLOCKED, metric="Not copied", reasoning=error, waiting_for="The second disk"
    )
