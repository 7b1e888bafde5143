"""What the changes that stand ask of one agent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mindscape.domain.meditation.changes import Changes, Enacted, Proposal
from mindscape.domain.meditation.kinds import RULES, SETTINGS, ChangeKind
from mindscape.domain.meditation.skills import description_in
from mindscape.domain.memory.recalled import defused

MOST_RULES = 20

_HEADING = "Your user has approved these rules, which come from earlier runs:"


class Entry(NamedTuple):
    proposal: int
    name: str
    value: str


@dataclass(frozen=True)
class Guidance:
    version: int = 0
    settings: Sequence[Entry] = ()
    rules: Sequence[Entry] = ()
    skills: Sequence[Entry] = ()

    @property
    def text(self) -> str:
        """For a prompt."""
        rules = [f"- {it.value}" for it in self.rules]
        skills = [f"- {it.name}: {description_in(it.value)}" for it in self.skills]
        lines = (
            [_HEADING] * bool(rules)
            + rules
            + ["Approved skills, to ask for with use_skill:"] * bool(skills)
            + skills
        )
        return defused("\n".join(" ".join(line.split()) for line in lines))


def concerning(changes: Changes, agent: str, project: str | None) -> list[Proposal]:
    """A lesson follows its mistake into each project in which that is made."""

    def holds(it: Proposal) -> bool:
        made = it.made
        projects = changes.lessons[made.lesson].noted.projects if made.lesson else made.projects
        return made.agent == agent and (not projects or project in projects)

    return list(filter(holds, changes.standing))


def guidance_of(
    changes: Changes, agent: str, project: str | None, enacted: Mapping[int, Enacted]
) -> Guidance:
    """Of two changes to one setting or lesson, the later counts."""
    settings, skills = dict[str, Entry](), dict[str, Entry]()
    rules: dict[tuple[int | None, int], Entry] = {}
    for proposal in concerning(changes, agent, project):
        made, words = proposal.made, enacted.get(proposal.number)
        if words is None or words.value is None:
            continue
        entry = Entry(made.number, words.name or "", words.value)
        if made.kind in SETTINGS:
            settings[entry.name] = entry
        elif made.kind is ChangeKind.SKILL:
            skills[entry.name] = entry
        elif made.kind in RULES:
            rules[made.lesson, 0 if made.lesson else made.number] = entry
    latest = list(rules.values())[-MOST_RULES:]
    return Guidance(changes.versions.get(agent, 0), list(settings.values()), latest, list(skills.values()))
