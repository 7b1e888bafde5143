"""What must hold after the faults. Each check reads only the ledger, and yields what is wrong."""

from collections import Counter, defaultdict


def _positions(ledger):
    found = defaultdict(list)
    for event in ledger.log:
        for mark in event.marks:
            found[event.topic, mark].append(event.position)
    return found


def _topics(ledger):
    return Counter(event.topic for event in ledger.log)


def lost(ledger):
    found = _positions(ledger)
    for write in ledger.writes:
        if write.position is None:
            continue
        if not (positions := found[write.topic, write.mark]):
            yield f"{write} is not in the log."
        elif positions[0] > write.position or (write.exact and positions[0] != write.position):
            yield f"{write} is at {positions[0]}."


def doubled(ledger):
    found = _positions(ledger)
    for key in {(write.topic, write.mark) for write in ledger.writes}:
        if len(found[key]) > 1:
            yield f"{key} is at {found[key]}."


def unerased(ledger):
    for mark in set(ledger.erased) & {mark for event in ledger.log for mark in event.marks}:
        yield f"{mark} was erased, and is in the log."


def miscounted(ledger):
    topics = _topics(ledger)
    for name, due in (ledger.totals | {"cards": topics["card.added"]}).items():
        if ledger.counted.get(name) != due:
            yield f"Projections count {ledger.counted.get(name)} {name}, not {due}."


def gaps(ledger):
    whole = [(event.position, event.hash) for event in ledger.log]
    if [position for position, _ in whole] != list(range(1, len(whole) + 1)):
        yield "The log's positions are not 1, 2, 3 and so on."
    for name, seen in ledger.streams.items():
        for index, event in enumerate(whole):
            if seen[index : index + 1] != [event]:
                yield f"The subscriber {name} got {seen[index : index + 1]} in place of {event}."
                break


def repeated(ledger):
    """Narrations, and requests to send mail, have no words of their own: the log says how many were due."""
    topics = _topics(ledger)
    for (kind, what), times in Counter(ledger.outward).items():
        due = topics["dream.narration_begun"] if kind == "narration" else 1
        if kind == "notification" and "email.send" in what:
            due = topics["mail.received"]
        if times > due:
            yield f"{kind} {what!r} happened {times} times."


def unended(ledger):
    nights = [event.topic for event in ledger.log if event.topic in ("night.begun", "night.ended")]
    if nights != ["night.begun", "night.ended"] * nights.count("night.begun"):
        yield f"Of {nights.count('night.begun')} nights, {nights.count('night.ended')} ended in turn."


CHECKS = {
    "Acknowledged, but lost or moved": lost,
    "Doubled": doubled,
    "Erased, but still there": unerased,
    "Wrong totals": miscounted,
    "Subscribers with a gap or a repeat": gaps,
    "Outward actions that happened twice": repeated,
    "Nights that did not end": unended,
    "Findings of `verify`, and files that are not whole": lambda ledger: ledger.findings,
    "Internal errors and tracebacks": lambda ledger: ledger.surprises,
}


def failures(ledger):
    """Only the checks that fail."""
    return {title: found for title, check in CHECKS.items() if (found := list(check(ledger)))}
