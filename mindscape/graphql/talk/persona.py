"""Who the assistant is."""

from typing import Annotated

import strawberry

from mindscape.domain.access import Right
from mindscape.domain.talk.persona import LONGEST_SOUL, PERSONA_ID, set_persona
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.receipts import Receipt, receipt_for
from mindscape.graphql.talk.enums import Manner
from mindscape.graphql.view import View
from mindscape.projections.talk.persona import persona_at


@object_type
class Persona:
    """The assistant, as its owner has described it."""

    name: str = described("What it is called.")
    soul: str = described("Its Soul.md, which a model is given with every step.")
    manner: Manner = described("How it speaks.")


@object_type
class PersonaReads:
    view: strawberry.Private[View]

    @resolver
    async def persona(self) -> Persona:
        """The assistant's name and Soul.md."""
        persona = await persona_at(self.view.snapshot)
        return Persona(name=persona.name, soul=persona.soul, manner=persona.manner)


@input_type
class SetPersonaInput:
    """What is left out stays as it is. An empty text brings the default back."""

    name: str | None = described("Of at most 60 characters.", default=None)
    soul: str | None = described(f"Markdown of at most {LONGEST_SOUL:,} characters.", default=None)
    manner: Manner | None = described("How it speaks.", default=None)


@object_type
class PersonaMutations:
    @resolver
    async def set_persona(
        self, info: strawberry.Info, input: Annotated[SetPersonaInput, argument("The changes.")]
    ) -> Receipt:
        """Name the assistant, or give it a Soul.md. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.GOVERN)
        workspace, given = (
            caller.services.workspaces.get(owner.workspace),
            (input.name, input.soul, input.manner),
        )
        return await receipt_for(
            lambda: workspace.decide(
                lambda: set_persona(workspace.last_event(PERSONA_ID), *given, cause_of(owner))
            )
        )
