"""Episodes made without a log, and readings in a form that is easy to compare."""

from datetime import datetime

from mindscape.domain.memory.messages import Author, Episode, MessageRemembered, Names

THURSDAY = datetime.fromisoformat("2022-03-10T12:00Z")


def episode(text, speaker=None, author=Author.PERSON, at=THURSDAY, position=1):
    ids = MessageRemembered("scope", "conversation", str(position), author)
    return Episode(position, ids, Names("default", str(position), speaker=speaker), text, at)


def mentions(reading):
    return {f"{each.kind}: {each.name}" for each in reading.mentions}


def claims(reading):
    names = [each.name for each in reading.mentions]
    return {
        f"{names[each.subject]} {'no longer ' * each.denied}{each.relation} {names[each.object]}"
        for each in reading.claims
    }
