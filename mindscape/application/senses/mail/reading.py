"""The Channel Watcher's head for a mailbox."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta

from mindscape.application.memory.journal import Journal
from mindscape.application.memory.remembering import messages_keyed
from mindscape.application.senses.mail.ports import Folder, Mailbox
from mindscape.application.senses.visit import Visit
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.memory.messages import MOST_LIVE, Author, Message
from mindscape.domain.senses.cast import EMAIL
from mindscape.domain.senses.channels import Cursor
from mindscape.domain.senses.mail.letters import Letter
from mindscape.domain.senses.mail.mails import receive
from mindscape.domain.senses.mail.outgoing import own_address
from mindscape.domain.wording import counted
from mindscape.domain.workspaces import keyed_id

_PAGE = 20
_MOST_A_LOOK = 1000


class MailHead:
    def __init__(self, mailbox: Mailbox) -> None:
        self._mailbox = mailbox

    def look(self, visit: Visit) -> None:
        with self._mailbox(visit.options, visit.secrets) as folder:
            cursor = _resumed(visit, folder.validity)
            uids = folder.uids(int(cursor["uid"]), date.fromordinal(int(cursor["since"])))[:_MOST_A_LOOK]
            if uids:
                _read(visit, folder, uids, cursor)
            else:
                visit.advance(cursor)


def _resumed(visit: Visit, validity: int) -> Cursor:
    old, options = visit.cursor, visit.options
    place = "\0".join(options.get(name, "") for name in ("host", "user", "folder", "days"))
    of = keyed_id(visit.workspace.store.key, "mailbox", place)[:16]
    if old.get("of") != of:
        since = visit.now().date() - timedelta(days=int(options.get("days") or 0))
        return {"of": of, "since": since.toordinal(), "validity": validity, "uid": 0}
    return old if old["validity"] == validity else old | {"validity": validity, "uid": 0}


def _read(visit: Visit, folder: Folder, uids: Sequence[int], cursor: Cursor) -> None:
    read = new = 0
    with visit.hearing("Read the mailbox") as (journal, milestone):
        for start in range(0, len(uids), _PAGE):
            if visit.stop.is_set():
                return
            page = uids[start : start + _PAGE]
            letters = folder.letters(page)
            new += _keep(visit, journal, letters, bulk=len(uids) > MOST_LIVE)
            read += len(letters)
            milestone.summary = f"{counted(read, 'mail')} read, {new:,} new."
            visit.advance(cursor | {"uid": page[-1]})


def _keep(visit: Visit, journal: Journal, letters: Sequence[Letter], *, bulk: bool) -> int:
    workspace, cause, own = visit.workspace, Cause(SYSTEM, visit.now()), own_address(visit.options)
    keyed = {f"mail {keyed_id(workspace.store.key, 'mail', it.fingerprint)[:20]}": it for it in letters}
    for key, letter in keyed.items():
        # Anyone can write any name into a mail, the owner's too.
        message = Message(
            text=letter.words(visit.most_bytes),
            key=key,
            speaker=letter.envelope.who,
            at=min(letter.arrived, cause.at),
            author=Author.STRANGER,
        )
        visit.remember(letter.conversation, [message], bulk=bulk)
    positions = messages_keyed(workspace, visit.channel.setup.scope, list(keyed))
    arrivals = [receive(it, visit.channel.key, positions[key], own, cause) for key, it in keyed.items()]
    added = {record.originator_id for record in workspace.observe(arrivals).added}
    if new := [it.payload for it in arrivals if it.originator_id in added]:
        with journal.milestone(EMAIL.name, f"Sort {counted(len(new), 'mail')}") as milestone:
            kinds = Counter(it.triage.replace("_", " ") for it in new)
            milestone.summary = ", ".join(f"{kind}: {number}" for kind, number in kinds.items()).capitalize()
    return len(new)
