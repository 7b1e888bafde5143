"""The outcome, as Markdown."""

from collections import Counter

from tests.chaos.checks import CHECKS, failures
from tests.chaos.schedule import FAULTS

_MET = ("requests", "rebuild", "night", "backup", "mail", "notification")
_SHOWN = 5


def met(ledger, hit):
    """What was under way when it struck. For a night, the log says so."""
    turns = [event for event in ledger.log if event.topic in ("night.begun", "night.ended")]
    before = [event.topic for event in turns if event.at <= hit.at]
    return [*hit.during, *(["night"] if before[-1:] == ["night.begun"] else [])]


def report(ledger):
    yield "| Fault | Struck | With requests in flight | During a " + " | During a ".join(_MET[1:]) + " |"
    yield "|---" * (len(_MET) + 2) + "|"
    for fault in (*FAULTS, "all"):
        hits = [hit for hit in ledger.hits if fault in (hit.fault, "all")]
        times = Counter(each for hit in hits for each in met(ledger, hit))
        yield f"| {fault} | {len(hits)} | {' | '.join(str(times[each]) for each in _MET)} |"
    answered = sum(write.position is not None for write in ledger.writes)
    outward = Counter(kind for kind, _ in ledger.outward)
    yield (
        f"\n{len(ledger.log):,} events, {answered:,} acknowledged writes, {len(ledger.erased):,} erasures, "
        f"{sum(event.topic == 'night.ended' for event in ledger.log)} nights, {ledger.resends:,} resends and "
        f"{ledger.reconnects:,} tries to subscribe again.\n"
        f"Outward: {', '.join(f'{kind} {times}' for kind, times in sorted(outward.items()))}.\n"
    )
    failed = failures(ledger)
    yield "| Check | Found |\n|---|---|"
    yield from (f"| {title} | {len(failed.get(title, ()))} |" for title in CHECKS)
    yield from (f"\nSkipped. {reason}" for reason in ledger.skipped)
    for title, found in failed.items():
        yield f"\n{title}:"
        yield from (f"- {times} x {words}" for words, times in Counter(found).most_common(_SHOWN))
