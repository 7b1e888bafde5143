"""The nights and mornings of the sample's past. They are real ones, which take place at those instants."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, time, timedelta

from sqlalchemy import Engine

from mindscape.application.clock import now, shifted_to
from mindscape.application.control.obeying import introduce
from mindscape.application.control.overrides import is_paused
from mindscape.application.morning.briefer import Briefer
from mindscape.application.night.commands import request_night, zone_of
from mindscape.application.workspaces import Workspace
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.morning.briefing import BRIEFING
from mindscape.domain.morning.mornings import USUAL_HOUR
from mindscape.domain.night.cast import GARDEN, STEPS
from mindscape.domain.night.schedule import NIGHT, instant_of
from mindscape.entrypoints.sample.programme import PAST_DAYS, first_moment

TALKS: tuple[tuple[int, float, str, str], ...] = (
    (-90, 17.2, "the old flat", """
        Maren: The boiler in Seaford was replaced today.
        assistant: Noted. The warranty is in the green folder.
    """),
    (-89, 19.5, "the regatta", """
        Maren: We went to Cowes yesterday, and I sailed with Gudrun.
        Gudrun: I live in Ryde, so come back any time.
    """),
    (-88, 12.4, "a lost umbrella", """
        Maren: I left my umbrella in Rye.
    """),
    (-24, 20.1, "after the concert", """
        Maren: We went to Glyndebourne yesterday, and Tobiah heard his first opera.
    """),
    (-16, 9.4, "on the seafront", """
        Maren: I decided to learn the names of all the gulls.
    """),
    (0, 16.4, "the choir's letter", """
        Maren: The Sussex Choral Society wants new altos.
        Odile: I sang with the SCS for years.
    """),
    (1, 13.1, "a message to Casimir", """
        Maren: Hi Cas, is the tile index ready for Postgres?
        Casimir: Nearly. Ysolde is checking tile_cache.py.
        Maren: Thanks, Cas! Halden Maps owes you a cake.
    """),
    (2, 17.3, "a message to Tobiah", """
        Maren: Hi Tobi, how do the new strings sound on the cello?
        Tobiah: Much warmer. I played in Brighton today.
        Maren: Good night, Tobi!
    """),
)  # fmt: skip
"""Some fade on each night, some call one thing by two names, and some are old enough to be met again."""


def ask_for_nights(workspace: Workspace) -> None:
    """Once for a sample. The worker runs them when the lane has read what was said."""
    garden = workspace.garden()
    if garden.last or garden.running or garden.simulations or is_paused(workspace, GARDEN.name):
        return
    since = first_moment(workspace.created_at.astimezone())
    introduce(workspace, *(replace(each, at=since, key="sample") for each in (GARDEN, *STEPS, BRIEFING)))
    for at in _before_it_was_made(workspace, NIGHT):
        request_night(workspace, Cause(SYSTEM, now()), at)


def brief_mornings(workspace: Workspace, views: Engine) -> None:
    """Those that are still owed, once their nights have ended."""
    garden = workspace.garden()
    if garden.running or garden.simulations or is_paused(workspace, BRIEFING.name):
        return
    for at in _before_it_was_made(workspace, USUAL_HOUR):
        if at.date() > workspace.mornings().answered:
            Briefer(views, now=shifted_to(at)).assemble(workspace, due=True)


def _before_it_was_made(workspace: Workspace, hour: time) -> Iterator[datetime]:
    """From then on the clock brings them."""
    zone = zone_of(workspace)
    today = workspace.created_at.astimezone(zone).date()
    for days in range(PAST_DAYS, -1, -1):
        if (at := instant_of(today - timedelta(days=days), hour, zone)) <= workspace.created_at:
            yield at.astimezone(zone)
