"""Talking to a workspace's assistant from outside."""

from tests.support.processes import eventually

REPLY = "text notices ending model parts { text about invented } tools { name status summary actionId }"
TRACKS = "track outcome reason result { confidence lines }"

_SAY = f"""mutation($input: SayInput!) {{
    say(input: $input) {{ thread turn text position errors {{ field message }} reply {{ {REPLY} }} }} }}"""


def say(tenant, text, token=None, **input):
    answer = tenant.execute(_SAY, token, input={"text": text} | input).json()
    assert "errors" not in answer, answer["errors"]
    return answer["data"]["say"]


def turns(tenant, thread, fields, **when):
    return tenant.mind(f'thread(id: "{thread}") {{ turns {{ {fields} }} }}', **when)["thread"]["turns"]


def tracks(tenant, said, fields=TRACKS):
    """By their names in lower case, once all have ended."""

    def ended():
        found = turns(tenant, said["thread"], f"id tracks {{ track {fields} }}")
        runs = next((turn["tracks"] for turn in found if turn["id"] == said["turn"]), ())
        return len(runs) == 6 and {run["track"].lower(): run for run in runs}

    return eventually(ended)
