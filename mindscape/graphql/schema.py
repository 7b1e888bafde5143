"""The whole schema."""

import logging

import strawberry
from graphql import GraphQLError
from strawberry.exceptions import MissingQueryError
from strawberry.schema.config import StrawberryConfig
from strawberry.schema.exceptions import CannotGetOperationTypeError, InvalidOperationTypeError
from strawberry.types import ExecutionContext

from mindscape.domain.errors import LimitExceeded, MindscapeError, Refused
from mindscape.graphql.access import AccessMutations, AccessQueries
from mindscape.graphql.backups import BackupQueries
from mindscape.graphql.board.changing import BoardMutations
from mindscape.graphql.control.acting import ActionMutations, ActionQueries
from mindscape.graphql.control.applying import PolicyMutations
from mindscape.graphql.control.overriding import OverrideMutations
from mindscape.graphql.control.replaying import PolicyQueries
from mindscape.graphql.control.results import ResultMutations
from mindscape.graphql.control.tiers import TierMutations
from mindscape.graphql.describing import object_type
from mindscape.graphql.executing import Executor
from mindscape.graphql.keeping import KeepingMutations, KeepingQueries
from mindscape.graphql.known_queries import KnownQueries
from mindscape.graphql.limits import Limits
from mindscape.graphql.meditation.deciding import MeditationMutations, MeditationQueries
from mindscape.graphql.meditation.guidance import GuidanceQueries, SkillMutations
from mindscape.graphql.memory.curating import CurateMutations
from mindscape.graphql.memory.erasing import EraseMutations, EraseQueries
from mindscape.graphql.memory.remembering import RememberMutations
from mindscape.graphql.mind import MindQueries
from mindscape.graphql.morning.answering import NudgeMutations
from mindscape.graphql.morning.briefing import BriefingMutations
from mindscape.graphql.night.archive import ArchiveMutations
from mindscape.graphql.night.garden import GardenMutations, GardenQueries
from mindscape.graphql.night.undoing import UndoMutations
from mindscape.graphql.prices import PriceMutations
from mindscape.graphql.reports import ReportMutations
from mindscape.graphql.scalars import SCALARS
from mindscape.graphql.senses.channels import ChannelMutations, ChannelQueries
from mindscape.graphql.senses.feeds.funnels import FeedQueries
from mindscape.graphql.senses.mail.mails import MailQueries
from mindscape.graphql.senses.mail.replying import MailMutations
from mindscape.graphql.senses.speech.recordings import SpeechMutations, SpeechQueries
from mindscape.graphql.status import StatusMutations, StatusQueries
from mindscape.graphql.subscriptions import Subscription
from mindscape.graphql.talk.pattern_changes import PatternMutations
from mindscape.graphql.talk.persona import PersonaMutations
from mindscape.graphql.talk.saying import TalkMutations, TalkQueries
from mindscape.graphql.talk.submitting import ContextMutations, ContextQueries
from mindscape.graphql.vault.nightly import VaultMutations, VaultQueries
from mindscape.graphql.watches import WatchMutations, WatchQueries
from mindscape.graphql.workspaces import WorkspaceMutations, WorkspaceQueries

logger = logging.getLogger(__name__)

_CALLERS_OWN = (GraphQLError, MissingQueryError, CannotGetOperationTypeError, InvalidOperationTypeError)


@object_type
class Query(
    TalkQueries,
    ContextQueries,
    GardenQueries,
    MeditationQueries,
    GuidanceQueries,
    ChannelQueries,
    FeedQueries,
    MailQueries,
    SpeechQueries,
    ActionQueries,
    BackupQueries,
    EraseQueries,
    KeepingQueries,
    WatchQueries,
    VaultQueries,
    PolicyQueries,
    WorkspaceQueries,
    AccessQueries,
    StatusQueries,
    MindQueries,
):
    """Reads. What was recorded is under `mind`; the rest is about the server and the caller, now."""


@object_type
class Mutation(
    TalkMutations,
    PersonaMutations,
    PatternMutations,
    ContextMutations,
    GardenMutations,
    MeditationMutations,
    SkillMutations,
    ChannelMutations,
    MailMutations,
    SpeechMutations,
    TierMutations,
    ActionMutations,
    CurateMutations,
    UndoMutations,
    KeepingMutations,
    BoardMutations,
    NudgeMutations,
    BriefingMutations,
    EraseMutations,
    RememberMutations,
    ArchiveMutations,
    OverrideMutations,
    ReportMutations,
    WatchMutations,
    VaultMutations,
    StatusMutations,
    PolicyMutations,
    ResultMutations,
    PriceMutations,
    AccessMutations,
    WorkspaceMutations,
):
    """Commands. Each is answered after its event has been committed."""


class Schema(strawberry.Schema):
    def process_errors(
        self, errors: list[GraphQLError], execution_context: ExecutionContext | None = None
    ) -> None:
        """Every error passes here on every transport. Only messages written for users go out."""
        for error in errors:
            cause = error.original_error
            if isinstance(cause, MindscapeError):
                error.extensions = {"code": cause.code}
            elif error.message == "Validation aborted.":  # All that graphql-core says of its own limits.
                error.message = "The query repeats a field, or nests fragments, too often to be checked."
                error.extensions = {"code": LimitExceeded.code}
            elif cause is None or isinstance(cause, _CALLERS_OWN):
                error.extensions = {"code": Refused.code}
            else:
                logger.error("A GraphQL operation failed at %s.", error.path, exc_info=cause)
                error.message = "Something went wrong in the server. Its log has the details."
                error.extensions = {"code": "INTERNAL"}
            if execution_context and (caller := (execution_context.context or {}).get("caller")):
                caller.services.tally.graphql_errors[error.extensions["code"]] += 1


schema = Schema(
    Query,
    Mutation,
    Subscription,
    extensions=[KnownQueries, Limits],
    execution_context_class=Executor,
    config=StrawberryConfig(scalar_map=SCALARS),
)
