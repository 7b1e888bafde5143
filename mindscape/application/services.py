"""Everything that serves a request, as `bootstrap` puts it together."""

from dataclasses import dataclass, field

from mindscape.application.access import Authenticator
from mindscape.application.backups.bookkeeper import Bookkeeper
from mindscape.application.following import Follower
from mindscape.application.memory.means import Means
from mindscape.application.night.narrating import Narrator
from mindscape.application.prices import RateCopier
from mindscape.application.reading import Reader
from mindscape.application.senses.ports import Credentials
from mindscape.application.senses.speech.ports import Spool
from mindscape.application.talk.parlour import Parlour
from mindscape.application.tally import Tally
from mindscape.application.workspaces import Workspaces
from mindscape.settings import Settings


@dataclass(frozen=True)
class Services:
    settings: Settings
    workspaces: Workspaces
    authenticator: Authenticator
    rates: RateCopier
    reader: Reader
    follower: Follower
    recall: Means
    credentials: Credentials
    spool: Spool
    narrator: Narrator | None = None
    bookkeeper: Bookkeeper | None = None
    parlour: Parlour | None = None
    tally: Tally = field(default_factory=Tally, kw_only=True)
