"""The background tracks as a model sees them. A class's docstring is the tool's description."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Thread = Annotated[str, Meta(min_length=1, description="Any name for the conversation. Always use the same.")]
Scope = Annotated[str, Meta(description="Another memory than your own. Leave it out unless told a name.")]


class TurnCall(Struct, kw_only=True, forbid_unknown_fields=True):
    thread: Thread
    scope: Scope | None = None


class SubmitTurn(TurnCall, kw_only=True):
    """Hand over what your user has just said. It is remembered, and background tracks look into its feeling,
    its patterns and related memories. It answers at once, with what they found in earlier turns. If the
    answer has `care`, show those words to the user.
    """

    text: Annotated[str, Meta(min_length=1, description="The user's words, as they were said.")]
    speaker: Annotated[str, Meta(description="The user's name.")] | None = None
    key: Annotated[str, Meta(description="If you `remember` it too, give both the same.")] | None = None
    manner: Annotated[
        Literal["adaptive", "direct", "nurturing", "analytical"], Meta(description="Yours, for the advice.")
    ] = "adaptive"


class ReadSharedContext(TurnCall, kw_only=True):
    """Read what the background tracks have found for the turns that you submitted, each marked current,
    recent or stale, with advice on how to answer. What was found is about the user, never about you.
    """

    wait: Annotated[
        float, Meta(ge=0, le=15, description="The most seconds to wait for the latest turn's tracks.")
    ] = 0
