"""The owner's changes to the library of patterns, and verdicts on its uses."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

import strawberry

from mindscape.application.talk.patterns.keeping import change_library, review_use
from mindscape.domain.access import Right
from mindscape.domain.errors import Refused
from mindscape.domain.events import Cause, Event
from mindscape.domain.talk.patterns import pattern as domain
from mindscape.domain.talk.patterns.library import Library
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.receipts import Receipt, receipt_for, user_error
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.talk.enums import Manner
from mindscape.graphql.talk.patterns import Risk, Stance

_FEW = f"At most {domain.MOST_LINES}."


@input_type
class PatternRuleInput:
    """Something to do in a reply, or not to do."""

    text: str = described("A whole sentence, which makes sense alone.")
    stance: Stance | None = described("The side that it takes.", default=None)


@input_type
class PatternVariationInput:
    """How an assistant of one manner meets the pattern."""

    manner: Manner = described("`ADAPTIVE` also serves for those that have none.")
    text: str = described("Plain text.")


@input_type
class SavePatternInput:
    """A whole pattern. It needs an example or a marker, and a rule. A text has at most 300 characters."""

    id: strawberry.ID = described("Small letters, digits and hyphens.")
    name: str = described(f"Of at most {domain.LONGEST_NAME} characters.")
    description: str = described("What the person does.")
    examples: list[str] | None = described(f"At most {domain.MOST_EXAMPLES} utterances.", default=None)
    markers: list[str] | None = described(f"At most {domain.MOST_MARKERS} phrases.", default=None)
    do: list[PatternRuleInput] | None = described(_FEW, default=None)
    dont: list[PatternRuleInput] | None = described(_FEW, default=None)
    sequence: list[str] | None = described(f"What may follow. {_FEW}", default=None)
    variations: list[PatternVariationInput] | None = described("At most one for each manner.", default=None)
    vulnerabilities: list[str] | None = described(f"What calls for care. {_FEW}", default=None)
    risk: Risk = described("Of manipulation.", default=Risk.LOW)
    safeguards: list[str] | None = described(f"For a vulnerability or a risk above low. {_FEW}", default=None)
    replace: bool = described("Whether it may take the place of a pattern with this id.", default=False)


@input_type
class RemovePatternInput:
    """A pattern of the owner's."""

    id: strawberry.ID = described("The pattern's.")


@input_type
class SwitchPatternInput:
    """A pattern, and whether it is in use."""

    id: strawberry.ID = described("The pattern's.")
    on: bool = described("Whether turns are held against it.")


@input_type
class ReviewPatternUseInput:
    """A verdict. It takes the place of an earlier one."""

    id: strawberry.ID = described("The use's.")
    confirmed: bool = described("Whether the pattern did fit the turn.")


def _pattern(given: SavePatternInput) -> domain.Pattern:
    variations = {it.manner: it.text for it in given.variations or ()}
    if len(variations) < len(given.variations or ()):
        raise Refused("Give at most one variation for each manner.", field="variations")
    return domain.Pattern(
        id=given.id,
        name=given.name,
        description=given.description,
        examples=tuple(given.examples or ()),
        markers=tuple(given.markers or ()),
        do=tuple(domain.Rule(it.text, it.stance) for it in given.do or ()),
        dont=tuple(domain.Rule(it.text, it.stance) for it in given.dont or ()),
        sequence=tuple(given.sequence or ()),
        variations=variations,
        vulnerabilities=tuple(given.vulnerabilities or ()),
        risk=given.risk,
        safeguards=tuple(given.safeguards or ()),
    )


async def _change(
    info: strawberry.Info, decision: Callable[[Library, Cause], Sequence[Event[Any]]]
) -> Receipt:
    caller = caller_of(info)
    owner = await caller.identify(Right.GOVERN)
    return await receipt_for(
        lambda: change_library(caller.services, owner, lambda library: decision(library, cause_of(owner)))
    )


@object_type
class PatternMutations:
    @resolver
    async def save_pattern(
        self, info: strawberry.Info, input: Annotated[SavePatternInput, argument("The pattern.")]
    ) -> Receipt:
        """Add a pattern of behaviour, or replace one. Owners only."""
        return await _change(info, lambda library, cause: library.save(_pattern(input), input.replace, cause))

    @resolver
    async def remove_pattern(
        self, info: strawberry.Info, input: Annotated[RemovePatternInput, argument("Which.")]
    ) -> Receipt:
        """Remove a pattern of your own, or undo the edits of a starter. Its uses stay. Owners only."""
        return await _change(info, lambda library, cause: library.remove(input.id, cause))

    @resolver
    async def switch_pattern(
        self, info: strawberry.Info, input: Annotated[SwitchPatternInput, argument("Which, and how.")]
    ) -> Receipt:
        """Switch a pattern off, or on again. Owners only."""
        return await _change(info, lambda library, cause: library.switch(input.id, input.on, cause))

    @resolver
    async def review_pattern_use(
        self, info: strawberry.Info, input: Annotated[ReviewPatternUseInput, argument("The verdict.")]
    ) -> Receipt:
        """Confirm or reject a use of a pattern, which moves its reliability. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.GOVERN)
        try:
            position = await review_use(caller.services, owner, input.id, input.confirmed, cause_of(owner))
        except Refused as refusal:
            return Receipt(position=None, errors=[user_error(refusal)])
        return Receipt(position=BigInt(position), errors=[])
