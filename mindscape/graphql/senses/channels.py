"""Setting channels up, and how each stands."""

import asyncio
from datetime import datetime
from typing import Annotated

import strawberry

from mindscape.application.senses.connecting import Connecting, connect_channel, disconnect_channel
from mindscape.application.senses.visit import progress_of
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Right
from mindscape.domain.senses.forms import FORMS, ChannelKind
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, describe_enum, described, input_type, object_type, resolver
from mindscape.graphql.receipts import Receipt, receipt_for

describe_enum(
    ChannelKind, "What a channel listens to.", **{kind.name: form.about for kind, form in FORMS.items()}
)


@object_type
class ChannelOption:
    """A part of a channel's setup."""

    name: str = described("Such as `host`.")
    value: str = described("As it was given.")


@object_type
class Channel:
    """Something that Mindscape listens to."""

    name: str = described("Unique in the workspace.")
    kind: ChannelKind = described("What it is.")
    organism: strawberry.ID = described("Who reports for it.")
    scope: str = described("The memory that it feeds.")
    every_seconds: int | None = described("Between two looks. Null for one that is posted to.")
    options: list[ChannelOption] = described("Never its credentials.")
    heard: int = described("How many messages it has handed on.")
    changed_at: datetime | None = described("When it last had news or trouble. Null until its first look.")
    looked_since: bool = described("Whether it has been looked at, or posted to, since it was set up.")
    problem: str | None = described("What keeps it from being read.")


@input_type
class ChannelValueInput:
    """One option, or one credential."""

    name: str = described("As `mindscape connect KIND --help` lists it, with _ for -.")
    value: str = described("One line.")


@input_type
class ConnectChannelInput:
    """A channel. It takes the place of any of that name, and goes on where that stopped."""

    kind: ChannelKind = described("What it is.")
    name: str | None = described("By default its kind.", default=None)
    scope: str | None = described("The memory that it feeds. By default `default`.", default=None)
    every_seconds: int | None = described("Between two looks.", default=None)
    options: list[ChannelValueInput] | None = described("What its kind needs.", default=None)
    secrets: list[ChannelValueInput] | None = described(
        "Kept in the server's home, never in the log.", default=None
    )


@input_type
class DisconnectChannelInput:
    """A channel to listen to no longer."""

    name: str = described("Its name.")


@object_type
class ChannelRoute:
    """Where a sender posts to."""

    takes: str = described("What it is for.")
    path: str = described("On this server. It holds the channel's token, and is shown only now.")


@object_type
class ChannelReceipt(Receipt):
    """The outcome of setting a channel up."""

    routes: list[ChannelRoute] = described("Of a channel that is posted to.")


def _channels(workspace: Workspace) -> list[Channel]:
    found = []
    for it in sorted(workspace.channels().standing.values(), key=lambda it: it.name):
        progress, last = progress_of(workspace, it)
        found.append(
            Channel(
                name=it.name,
                kind=it.kind,
                organism=strawberry.ID(FORMS[it.kind].organisms[0].name),
                scope=it.setup.scope,
                every_seconds=it.setup.every,
                options=[ChannelOption(name=name, value=value) for name, value in it.setup.options.items()],
                heard=progress.heard,
                changed_at=last.occurred_at if last else None,
                looked_since=progress.revision == it.revision,
                problem=last.label if last else None,
            )
        )
    return found


@object_type
class ChannelQueries:
    @resolver
    async def channels(self, info: strawberry.Info) -> list[Channel]:
        """The channels that are set up now. Owners only."""
        caller = caller_of(info)
        workspace = caller.services.workspaces.get((await caller.identify(Right.ADMINISTER)).workspace)
        return await asyncio.to_thread(_channels, workspace)


@object_type
class ChannelMutations:
    @resolver
    async def connect_channel(
        self, info: strawberry.Info, input: Annotated[ConnectChannelInput, argument("The channel.")]
    ) -> ChannelReceipt:
        """For owners. One that has the server reach out needs the installation's owner token."""
        caller, form, token = caller_of(info), FORMS[input.kind], None
        owner = await caller.identify(Right.ADMINISTER if form.routes else Right.READ_FILES)
        services, given = (
            caller.services,
            Connecting(
                kind=input.kind,
                name=input.name or input.kind,
                scope=input.scope,
                every=input.every_seconds,
                options={it.name: it.value for it in input.options or ()},
                secrets={it.name: it.value for it in input.secrets or ()},
            ),
        )

        def command() -> int:
            nonlocal token
            workspace = services.workspaces.get(owner.workspace)
            position, token = connect_channel(workspace, given, services.credentials, cause_of(owner))
            return position

        receipt = await receipt_for(command)
        routes = [ChannelRoute(takes=takes, path=path.format(token)) for takes, path in form.routes if token]
        return ChannelReceipt(position=receipt.position, errors=receipt.errors, routes=routes)

    @resolver
    async def disconnect_channel(
        self, info: strawberry.Info, input: Annotated[DisconnectChannelInput, argument("The channel.")]
    ) -> Receipt:
        """Its token ends, and its credentials are deleted. What it has heard stays. Owners only."""
        caller = caller_of(info)
        owner, services = await caller.identify(Right.ADMINISTER), caller.services
        workspace = services.workspaces.get(owner.workspace)
        return await receipt_for(
            lambda: disconnect_channel(workspace, input.name, services.credentials, cause_of(owner))
        )
