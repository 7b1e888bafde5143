"""Exporting in the test's own process, and reading the result with nothing of the writer's."""

import re
import time
from dataclasses import dataclass, field

import yaml
from markdown_it import MarkdownIt

from mindscape.application.reading import now_micros
from mindscape.application.vault.exporting import export_vault
from mindscape.application.vault.nightly import BlockingPress
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.vault.drafts import Terms
from mindscape.infrastructure.vault.folder import held_folder
from mindscape.projections.blocking import BlockingSnapshot


class CountingPress(BlockingPress):
    def __init__(self, installation, workspace):
        head = workspace.store.max_notification_id()
        snapshot = BlockingSnapshot(installation.storage.views, workspace.name, head, now_micros())
        super().__init__(workspace, snapshot)
        self.asked = []

    def drafts(self, wanted):
        self.asked += wanted.keys
        return super().drafts(wanted)


def export(memory, folder, ceiling="private", classified_only=False, progress=lambda *_: None):
    memory.work()
    press = CountingPress(memory.installation, memory.workspace)
    with held_folder(folder, time.sleep) as held:
        outcome = export_vault(press, held, Terms(Sensitivity(ceiling), classified_only), progress)
    outcome.asked = press.asked
    return outcome


def _wikilink(state, silent):
    found = re.compile(r"\[\[([^\n]+?)\]\]").match(state.src, state.pos)
    if found and not silent:
        state.push("wikilink", "", 0).content = found[1]
    state.pos += len(found[0]) if found else 0
    return bool(found)


# Escaped characters stay tokens of their own, so only what Obsidian would act on is left as text.
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("text_join")
_MARKDOWN.inline.ruler.before("link", "wikilink", _wikilink)
_ACTIVE = re.compile(r"(?:^|\s)#[^\s#]|%%|==|\$|::|://|www\.|\w@\w|\[\[|\^\w+$", re.IGNORECASE)


@dataclass
class Read:
    properties: dict = field(default_factory=dict)
    links: list = field(default_factory=list)
    active: list = field(default_factory=list)
    """Whatever else would be a link, a tag, a comment, HTML, a request or code that runs."""
    shown: str = ""


def read_markdown(text):
    found = Read(active=re.findall("<%", text))
    for block in _MARKDOWN.parse(text):
        for token in (block, *(block.children or ())):
            if token.type == "wikilink":
                found.links.append(token.content.partition("|")[0])
            elif token.type in ("html_block", "html_inline", "link_open", "image", "hr"):
                found.active.append(token.type)
            elif token.type in ("fence", "code_block", "code_inline"):
                found.active += filter(None, [token.info, *re.findall(r"\A\s*\$?=", token.content)])
            elif token.type == "text":
                found.active += _ACTIVE.findall(token.content)
            if token.type != "inline":
                found.shown += token.content or (
                    "\n" if token.type in ("softbreak", "paragraph_close") else ""
                )
    return found


def read_note(path):
    _, head, body = re.split(r"(?m)^---\n", path.read_text(), maxsplit=2)
    found = read_markdown(body.partition("\n%% mindscape ")[0])
    found.properties = yaml.safe_load(head)
    found.active += re.findall(
        r"\[\[|\]\(|<|://|`", str(list(map(str, found.properties.values()))).strip("[]")
    )
    return found


def read_vault(folder):
    """Our notes by path, after checking that every link leads to one file, and that no text is active."""
    paths = [path.relative_to(folder).as_posix() for path in folder.rglob("*.md") if not path.is_symlink()]
    assert len({path.casefold() for path in paths}) == len(paths)
    notes = {
        p: read_note(folder / p) for p in paths if (folder / p).read_bytes().startswith(b"---\nmindscape:")
    }
    for path, note in notes.items():
        assert not note.active, (path, note.active)
        for target in note.links:
            assert len({target, f"{target}.md"}.intersection(paths)) == 1, (path, target)
    return notes


def files_in(folder):
    """Each with what tells whether it was written."""
    return {p: (p.stat().st_ino, p.stat().st_mtime_ns) for p in folder.rglob("*") if p.is_file()}


def holding(folder, word):
    """In their names or their bytes, hidden files too."""
    return sorted(
        name
        for path in folder.rglob("*")
        for name in [path.relative_to(folder).as_posix()]
        if word.lower() in (name + (path.read_text(errors="replace") if path.is_file() else "")).lower()
    )
