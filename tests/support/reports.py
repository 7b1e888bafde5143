"""The Observable contract's commands, called in-process. Times are seconds after `otlp.NOON`."""

from datetime import timedelta

from mindscape.application.reports import record_report, register_organism
from mindscape.domain.access import Principal, Role
from mindscape.domain.reports import Registration
from tests.support.otlp import NOON


def time(seconds):
    return NOON + timedelta(seconds=seconds)


def say(installation, workspace, said, now, **options):
    sender = Principal("owner", Role.OWNER, workspace.name)
    if isinstance(said, Registration):
        register_organism(workspace, said, sender, time(now), **options)
    else:
        rates = installation.storage.rates
        assert not record_report(workspace, rates, said, sender, time(now), 64, **options).refusals
