"""Setting channels up, and telling which one a token in a path belongs to."""

import hmac
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field

from mindscape.application.clock import now
from mindscape.application.control.obeying import introduce
from mindscape.application.senses.ports import Credentials
from mindscape.application.workspaces import Workspace, Workspaces
from mindscape.domain.access import token_digest
from mindscape.domain.errors import NotFound, Refused, Unauthenticated
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.memory.messages import DEFAULT_SCOPE
from mindscape.domain.reports import Voice
from mindscape.domain.senses.cast import SENSES, asleep
from mindscape.domain.senses.channels import Channel, ChannelConnected, channel_key, checked_setup
from mindscape.domain.senses.forms import FORMS, ChannelKind, filled_in

# It has the shape of other tokens, and so is masked like them. It opens nothing but its channel.
_TOKEN = re.compile(r"mst_(?P<workspace>.{1,63})_[0-9a-f]{64}")


@dataclass(frozen=True, kw_only=True)
class Connecting:
    kind: ChannelKind
    name: str
    scope: str | None = None
    every: int | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)


def connect_channel(
    workspace: Workspace, given: Connecting, kept: Credentials, cause: Cause
) -> tuple[int, str | None]:
    """With the token of a channel that is posted to. Connecting again ends the earlier token."""
    form, key = FORMS[given.kind], channel_key(workspace.store.key, given.name)
    setup = checked_setup(given.kind, given.scope or DEFAULT_SCOPE, given.every, given.options)
    hidden = filled_in(form.secrets, given.secrets, "secrets")
    token = f"mst_{workspace.name}_{secrets.token_hex(32)}" if form.routes else None
    before, id = workspace.channels().standing.get(key), kept.keep(hidden) if hidden else None
    connected = ChannelConnected(key, given.kind, id, token and token_digest(token))
    try:
        workspace.decide(lambda: workspace.channels().connect(given.name, connected, setup, cause))
    except Refused:
        _forget(kept, connected)
        raise
    if before:
        _forget(kept, before.connected)
    introduce(workspace, *form.organisms)
    return workspace.store.max_notification_id() or 0, token


def disconnect_channel(workspace: Workspace, name: str, kept: Credentials, cause: Cause) -> int:
    """What it has heard stays, and so does the place where it stopped."""
    channel = workspace.channels().named(name)
    position = workspace.decide(lambda: workspace.channels().disconnect(name, cause))
    _forget(kept, channel.connected)
    return position


def introduce_sleepers(workspace: Workspace) -> None:
    """So that one can see what could be set up. Those that have woken are left so."""
    cause, key = Cause(SYSTEM, now()), workspace.store.key
    woken = {it.name: Voice(it.name, cause, key, own=True).register(it).originator_id for it in SENSES}
    introduce(workspace, *(asleep(it) for it in SENSES if workspace.last_event(woken[it.name]) is None))


def _forget(kept: Credentials, connected: ChannelConnected) -> None:
    if connected.credentials:
        kept.forget(connected.credentials)


def channel_for(workspaces: Workspaces, token: str, kind: ChannelKind) -> tuple[Workspace, Channel]:
    """It blocks."""
    unknown = Unauthenticated(f"No channel has this address. `mindscape connect {kind}` prints a new one.")
    if not (named := _TOKEN.fullmatch(token)):
        raise unknown
    try:
        workspace = workspaces.get(named["workspace"])
    except NotFound:
        raise unknown from None
    for channel in workspace.channels().of_kind(kind):
        if hmac.compare_digest(channel.connected.token_digest or "", token_digest(token)):
            return workspace, channel
    raise unknown
