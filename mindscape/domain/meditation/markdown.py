"""A report as Markdown. Users' words stand in code spans and blocks, where they mean nothing."""

import re
from collections.abc import Iterator
from datetime import tzinfo
from urllib.parse import urlencode

from mindscape.domain.instants import SECOND, from_micros
from mindscape.domain.meditation.changes import Status
from mindscape.domain.meditation.findings import Evidence, Finding
from mindscape.domain.meditation.history import grouped
from mindscape.domain.meditation.kinds import RULES, ChangeKind, Consent, Layer
from mindscape.domain.meditation.phrases import quoted, took
from mindscape.domain.meditation.practice import Ending
from mindscape.domain.meditation.report import NO_EVIDENCE, Report, Told, verdict_in_words
from mindscape.domain.morning.briefing import page_link
from mindscape.domain.vault.markup import code
from mindscape.domain.wording import counted

ENDINGS = {
    Ending.QUIET: "Nothing has happened since the last meditation.",
    Ending.CUT: "It ran out of the day's time. The next one covers the same ground.",
    Ending.FAILED: "It failed, and the server's log says why. The next one covers the same ground.",
}
GATES = {
    Consent.NONE: "None: it changes by itself, and is logged",
    Consent.OWNER: "Your approval",
    Consent.DIFF: "Your consent to this very diff",
    Consent.PROMOTION: "A promotion, which only you grant",
}

_FIRST, _SHOWN = 3, 3
_AMOUNT = re.compile(r"[\d.,]+")


def as_markdown(report: Report, zone: tzinfo) -> str:
    return "\n\n".join(_blocks(report, zone)) + "\n"


def _day(micros: int, zone: tzinfo) -> str:
    return f"{from_micros(micros).astimezone(zone):%Y-%m-%d}"


def _blocks(report: Report, zone: tzinfo) -> Iterator[str]:
    yield f"# Meditation of {report.begun.day}, {report.begun.occasion}"
    if (ended := report.ended) is None or ended.ending in ENDINGS:
        yield ENDINGS[ended.ending] if ended else "It is under way."
        return
    read = ""
    if ended.since_us is not None and ended.until_us is not None:
        read = f" It read the work from {_day(ended.since_us, zone)} to {_day(ended.until_us, zone)}."
    yield f"{report.summary}{read} That took {took(ended.micros / SECOND)}."
    yield from _leading(report)
    for layer in Layer:
        yield f"## {layer.heading}"
        own = {position: it for position, it in report.standing.items() if it.layer is layer}
        if (lines := report.remarks.get(layer)) or not own:
            yield "\n".join(f"- {line}" for line in lines) if lines else NO_EVIDENCE[layer]
        for position, finding in own.items():
            yield from _finding(finding, zone, is_hard=position == report.uncomfortable)
    yield "## Proposed changes"
    yield from [block for it in report.proposals for block in proposal_blocks(it, zone)] or ["None."]
    if report.verified:
        yield "## Earlier changes"
        yield "\n".join(
            f"- **Proposal {it.number}.** {told.suggestion.what if told.suggestion else ''} "
            f"{verdict_in_words(it, told.proposal.made.gauge.measure)}"
            for it, told in report.verified
        )
    yield "## Deferred"
    yield "\n".join(f"- {line}" for line in deferred_lines(report)) or "Nothing."


def _leading(report: Report) -> Iterator[str]:
    proposals, lines = {it.proposal.made.finding: it for it in report.proposals}, []
    # The same finding about a second agent would only repeat the advice.
    kinds = grouped(report.standing.items(), lambda it: (it[1].topic, _AMOUNT.sub("", it[1].title)))
    for place, [(position, finding), *_] in enumerate(list(kinds.values())[:_FIRST], 1):
        told = proposals.get(position)
        remedy = (
            f" {told.suggestion.what} (Proposal {told.proposal.number})" if told and told.suggestion else ""
        )
        lines.append(f"{place}. **{finding.title}.**{remedy}")
    if lines:
        yield from ("## What matters most", "\n".join(lines))


def deferred_lines(report: Report) -> list[str]:
    lines = [f"{it.title}." for it in report.findings.values() if it.deferred]
    lines += [f"Proposal {it.proposal.number} waits. {it.hold.reason}" for it in report.proposals if it.hold]
    return lines + [f"{counted(report.hidden, 'finding')}: erased, or not for this token."] * bool(
        report.hidden
    )


def link_to(evidence: Evidence) -> str:
    if evidence.trace:
        chosen = {"trace": evidence.trace, "select": f"span:{evidence.trace}:{evidence.span}"}
        return f"{page_link('traces')}&{urlencode(chosen)}"
    return f"{page_link('audit')}&select=event:{evidence.parts[0]}"


def _finding(finding: Finding, zone: tzinfo, *, is_hard: bool) -> Iterator[str]:
    yield f"### {'Uncomfortable: ' * is_hard}{finding.title}"
    yield finding.detail + (f" *Estimate: {finding.basis}*" if finding.basis else "")
    shown = finding.proof.evidence[:_SHOWN]
    lines = [f"- {it.text} ([event {it.parts[0]}]({link_to(it)}), {_day(it.at_us, zone)})" for it in shown]
    yield "\n".join(
        lines + [f"- And {finding.proof.cases - len(shown):,} more."] * (finding.proof.cases > len(shown))
    )


def proposal_blocks(told: Told, zone: tzinfo) -> Iterator[str]:
    proposal, it, finding = told.proposal, told.suggestion, told.finding
    made = proposal.made
    if it is None or finding is None:
        yield f"### Proposal {made.number}: its words are erased, or not for this token"
        return
    yield f"### Proposal {made.number}: {it.what}"
    events = ", ".join(f"[{each.parts[0]}]({link_to(each)})" for each in finding.proof.evidence[:_SHOWN])
    waits = (
        f"Open. `mindscape proposals approve {made.number}`"
        if made.kind.consent is not Consent.NONE
        else "Open."
    )
    done = f"{proposal.status.capitalize()} on {_day(proposal.last_us, zone)}."
    facts = {
        "For": quoted(made.agent),
        "Rule": quoted(told.value, 500) if made.kind in RULES else None,
        "Setting": quoted(f"{it.name} = {told.value}")
        if made.kind.consent is Consent.NONE or made.dial
        else None,
        "Why": f"{finding.title}.",
        "Evidence": f"{counted(finding.proof.cases, 'case')}, such as events {events}",
        "Replayed": it.replay,
        "Against": it.against,
        "Effect": told.effect,
        "To reverse": told.reversal,
        "Gate": f"{GATES[made.kind.consent]}.",
        "Status": waits if proposal.status is Status.OPEN else done,
        "Checked": proposal.verified and verdict_in_words(proposal.verified, made.gauge.measure),
    }
    yield "\n".join(f"- **{name}:** {text}" for name, text in facts.items() if text)
    if file := told.diff or (made.kind is ChangeKind.SKILL and told.value):
        yield "\n".join(code(file))
