"""Scenes that leave something for the owner to decide."""

from decimal import Decimal

from mindscape.entrypoints.sample.scene import STRONG, Scene


def plumbers_quote(scene: Scene) -> None:
    reply = "Dear Mr Achterberg,\n\nThe quote of £240 is fine. Tuesday at nine suits us.\n\nMaren"
    with scene.work("mail", "Answer the plumber", "His quote holds until tomorrow.", done="Asked to send"):
        scene.model(STRONG, 2.6, "The leak in flat 14 would be £240. Shall I come on Tuesday?", reply)
        letter = {"to": "achterberg@example.com", "subject": "Re: The leak in flat 14", "body": reply}
        scene.ask("email.send", letter, "The quote is under the £300 that you named, and Tuesday is free.")


def full_disk(scene: Scene) -> None:
    with scene.work("photos", "Make room", "The second disk is 94% full.", done="Asked to delete"):
        scene.tool("list_directory", 0.8, "/mnt/second-disk", "14 monthly copies")
        old = {"paths": ["/mnt/second-disk/monthly-13", "/mnt/second-disk/monthly-14"], "bytes": 61203283968}
        scene.ask("files.delete", old, "These two copies are over a year old, and tonight's will not fit.")


def fleece(scene: Scene) -> None:
    """The shopper reports nothing else, and has a creature all the same."""
    order = {"item": "Frost fleece, 2 by 5 m", "article": 9007199254740993, "quantity": 1}
    why = "Frost is coming on Thursday, and the fig has no cover."
    scene.ask("shop.order", order, why, agent="shopper", cost=Decimal("14.50"))


def gift(scene: Scene) -> None:
    with scene.work("assistant", "Consider a gift", "Tobiah's recital is near.", done="Only noted"):
        scene.tool("mcp__calendar__list_events", 0.7, '{"next": "14d"}', "Tobiah's recital")
        scene.ask("gift.suggest", {"text": "Flowers for Tobiah's recital?"}, "You brought some last year.")
        scene.about(1)
