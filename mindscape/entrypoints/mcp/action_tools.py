"""The tools for asking to act, as a model sees them. None decides, whatever the token may do elsewhere."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from mindscape.domain.control.rulings import LONGEST_WAIT

ACTION_INSTRUCTIONS = "If you are told to ask before you act, start with `request_action`."

# Clients give up on a call after a minute, and `mindscape mcp` after 40 seconds.
LONGEST_CHECK = 30

Id = Annotated[str, Meta(description="The `id` that `request_action` gave.")]


class ActionCall(Struct, kw_only=True, forbid_unknown_fields=True):
    pass


class RequestAction(ActionCall, kw_only=True):
    """Ask for permission before you do something with consequences, such as sending, paying, publishing or
    deleting. This does nothing itself. The steps are: `request_action`; `check_action` while the verdict is
    `pending`; `begin_action`; doing it with your other tools; `report_outcome`. Each answer's `next` says
    what to do. On any verdict but `allowed`, or on an error, do not do it, by this way or another.
    """

    action: Annotated[
        str,
        Meta(
            min_length=1,
            description="The class of action, such as email.send or file.delete. Always use the same name "
            "for the same kind of thing, and the owner's name for it if you were given one.",
        ),
    ]
    arguments: Annotated[
        dict[str, Any],
        Meta(description="Exactly what you would do, in full. A permission covers just these, once."),
    ]
    reason: Annotated[str, Meta(description="Why, in a sentence for the owner.")]
    key: (
        Annotated[str, Meta(description="A unique name, so that a repeated call makes no second request.")]
        | None
    ) = None
    cost_usd: Annotated[float, Meta(ge=0, le=1e9, description="What it will cost, if anything.")] | None = (
        None
    )
    expires_in_seconds: (
        Annotated[int, Meta(ge=1, le=LONGEST_WAIT, description="When an approval would come too late.")]
        | None
    ) = None


class CheckAction(ActionCall, kw_only=True):
    """Wait for the owner's decision on a request, or see how it stands. It answers as soon as there is one.
    The owner may take hours: you can do other work and check later. Never ask anew for what is pending.
    """

    id: Id
    wait: Annotated[
        int, Meta(ge=0, le=LONGEST_CHECK, description="The most seconds to wait while it is pending.")
    ] = LONGEST_CHECK


class BeginAction(ActionCall, kw_only=True):
    """Use up the permission of an allowed action, just before you act. It succeeds once. Act only if it does,
    and on exactly these arguments.
    """

    id: Id
    arguments: Annotated[
        dict[str, Any],
        Meta(description="Those that you asked with; after an edit, `edited_arguments` just as they came."),
    ]
    requested: (
        Annotated[dict[str, Any], Meta(description="If an edit holds [masked]: those that you asked with.")]
        | None
    ) = None


class ReportOutcome(ActionCall, kw_only=True):
    """Say truthfully how an action went that you began. Another attempt needs a new request."""

    id: Id
    succeeded: Annotated[bool, Meta(description="False if it failed, also in part.")]
    detail: Annotated[str, Meta(description="What happened, or the error.")] | None = None


class WithdrawAction(ActionCall, kw_only=True):
    """Take back a pending request or a suggestion that you no longer need. It does not count against you."""

    id: Id


ACTION_TOOLS: dict[str, type[ActionCall]] = {
    "request_action": RequestAction,
    "check_action": CheckAction,
    "begin_action": BeginAction,
    "report_outcome": ReportOutcome,
    "withdraw_action": WithdrawAction,
}
