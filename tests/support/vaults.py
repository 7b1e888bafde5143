"""A vault on disk, imported in the test's own process."""

from datetime import timedelta

from mindscape.application.vault.shelving import Shelving
from mindscape.infrastructure.sources.vaults.following import Follower
from tests.support.otlp import NOON


def write(folder, notes):
    for name, text in notes.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


class Vault:
    """Each import happens a day after the last, from `NOON` on."""

    def __init__(self, memory, folder):
        self.memory, self.folder, self.now = memory, folder, NOON

    def take(self, notes=None, part="", sender=None, scope=None):
        write(self.folder, notes or {})
        self.now += timedelta(days=1)
        shelving = Shelving(self.memory.workspace, sender or self.memory.owner, lambda: self.now, 2**20)
        outcome = Follower(self.folder / part, scope, 100_000).take(shelving)
        self.memory.work()
        return outcome

    def texts(self, **when):
        """Of the passages that stand, in the order of the alphabet."""
        nodes = self.memory.mind("episodes(first: 100) { nodes { text } }", **when)["episodes"]["nodes"]
        return sorted(node["text"] for node in nodes)

    def recalled(self, query, **when):
        return [
            each["text"]
            for each in self.memory.mind(f'recall(query: "{query}") {{ text }}', **when)["recall"]
        ]

    def walk(self, note, arguments="", **when):
        """The depth of each note by its path, or by its name and a question mark if it has none."""
        asked = f'linkedNotes(note: "{note}" {arguments}) {{ notes {{ path depth entity {{ name }} }} }}'
        found = self.memory.mind(asked, **when)["linkedNotes"]
        return found and {n["path"] or f"{n['entity']['name']}?": n["depth"] for n in found["notes"]}
