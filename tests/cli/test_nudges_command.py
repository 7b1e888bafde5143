import json
import os

from click.testing import CliRunner

from mindscape.entrypoints.cli import mindscape
from tests.support.memory import drained
from tests.support.mornings import nudge_now


def test_promises_habits_and_nudges_are_listed_and_answered_by_the_start_of_an_id(tenant):
    environment = dict.fromkeys(os.environ) | tenant.server.environment | {"MINDSCAPE_WORKSPACE": tenant.name}

    def run(*arguments):
        result = CliRunner().invoke(mindscape, arguments, env=environment)
        return result.output or str(result.exception)

    assert run("nudges").startswith("Nothing is open.")
    assert run("nudges", "set", "--quiet", "00:00", "00:00", "--cap", "1", "--speaker", "Maren") == (
        "At most 1 nudge a day, 60 minutes apart.\nYou are Maren in: default.\n"
    )
    run("remember", "I'll call the bank today. I'll book the hall next year. I usually cook pasta.")
    drained(tenant)
    nudge_now(tenant.server, tenant.name)
    found = json.loads(run("nudges", "--json"))
    bank, hall, pasta = (each["id"][:6] for each in (*found["promises"], *found["habits"]))
    assert "call the bank  held   The Nudge Engine is not trusted" in run("nudges")
    assert "mindscape trust set mindscape.nudges nudge.send T3" in run("nudges")

    assert "None of the open nudges has that id" in run("nudges", "snooze", hall)
    assert run("nudges", "snooze", bank, "--minutes", "5") == "Snoozed for 5 minutes: call the bank.\n"
    assert run("nudges", "done", bank) == "Done: call the bank.\n"
    assert run("nudges", "drop", hall) == "Dropped: book the hall.\n"
    assert run("nudges", "done", pasta) == "Done: cook pasta.\n"
    assert run("nudges").split()[7:] == ["cook", "pasta", "User", "1", "day", "1", "done"]
