"""The worker's listening. A kind of channel that is looked at is one line here."""

import threading

from mindscape.application.control.obeying import Duty
from mindscape.application.senses.acoustic.monitor import AllClear
from mindscape.application.senses.calendar import CalendarHead
from mindscape.application.senses.feeds.observer import OutsideObserver
from mindscape.application.senses.feeds.tagger import Tagger
from mindscape.application.senses.mail.reading import MailHead
from mindscape.application.senses.omi.porter import Porter
from mindscape.application.senses.speech.transcriber import Transcriber
from mindscape.application.senses.telegram import TelegramHead
from mindscape.application.senses.visit import Head
from mindscape.application.senses.watcher import ChannelWatcher
from mindscape.bootstrap import Storage, make_credentials, make_ears, make_embedder, make_spool
from mindscape.domain.senses.forms import ChannelKind
from mindscape.entrypoints.mail import make_email_agent
from mindscape.entrypoints.timekeeper import Chore
from mindscape.infrastructure.channels.calendars import ICalendars
from mindscape.infrastructure.channels.feeds import read_page
from mindscape.infrastructure.channels.imap import open_folder
from mindscape.infrastructure.channels.telegram_api import BotApi
from mindscape.settings import Settings


def channel_heads(storage: Storage, settings: Settings) -> dict[ChannelKind, Head]:
    """Making one must load no library: most workers have no channel."""
    heads: dict[ChannelKind, Head] = {}
    heads[ChannelKind.CALENDAR] = CalendarHead(ICalendars())
    heads[ChannelKind.TELEGRAM] = TelegramHead(BotApi())
    heads[ChannelKind.FEED] = OutsideObserver(
        read_page, Tagger(storage.views, storage.workspaces, make_embedder(settings))
    )
    heads[ChannelKind.IMAP] = MailHead(open_folder)
    return heads


class Senses:
    def __init__(self, storage: Storage, settings: Settings, stop: threading.Event) -> None:
        heads, kept = channel_heads(storage, settings), make_credentials(settings)
        watcher = ChannelWatcher(storage.views, heads, kept, settings.max_message_bytes, stop)
        self.duties: dict[str, Duty] = watcher.duties()
        self.threads: dict[str, list[Chore]] = {"channels": [watcher]}
        """The chores of each thread. A slow one has a thread to itself."""
        porter = Porter(storage.views, make_spool(settings), settings.max_message_bytes, stop)
        self.threads["omi"] = [porter, AllClear()]
        self.threads["mail"] = [make_email_agent(storage, settings)]
        hearing = storage.views, make_spool(settings), make_ears(settings)
        self.threads["speech"] = [Transcriber(*hearing, settings.max_message_bytes)]
