"""The one place where ports meet adapters."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from sqlalchemy import Engine
from sqlalchemy.ext.asyncio import AsyncEngine

from mindscape.application.access import Authenticator
from mindscape.application.backups.bookkeeper import Bookkeeper
from mindscape.application.backups.ports import Shelf
from mindscape.application.control.notifier import Messenger, Notifier
from mindscape.application.following import Follower
from mindscape.application.language import LanguageModel
from mindscape.application.memory.embedding import EmbeddingGenerator
from mindscape.application.memory.lane import Lane
from mindscape.application.memory.means import Means
from mindscape.application.memory.ports import EmbedderSource, Extractor
from mindscape.application.memory.understanding import Understander
from mindscape.application.night.narrating import Narrator
from mindscape.application.outages import outages
from mindscape.application.prices import RateCopier
from mindscape.application.reading import Reader
from mindscape.application.senses.ports import Credentials
from mindscape.application.senses.speech.ports import Ears, Spool
from mindscape.application.services import Services
from mindscape.application.talk.drafts import Drafts
from mindscape.application.talk.parlour import Parlour
from mindscape.application.talk.patterns.index import PatternIndex
from mindscape.application.talk.tracks.threads import TwoPools
from mindscape.application.verify import check_stretch
from mindscape.application.workspaces import Workspaces
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.workspaces import DEFAULT_WORKSPACE
from mindscape.infrastructure.backups.shelf import FolderShelf
from mindscape.infrastructure.channels.credentials import CredentialFiles
from mindscape.infrastructure.home import Home
from mindscape.infrastructure.language import AnthropicModel
from mindscape.infrastructure.models.hub import Model
from mindscape.infrastructure.models.loading import unload_idle_models
from mindscape.infrastructure.models.sources import (
    EmbedderLoader,
    RerankerLoader,
    embedder_model,
    reranker_model,
)
from mindscape.infrastructure.postgres.engines import DERIVED, DURABLE, read_engine, sync_engine
from mindscape.infrastructure.postgres.pulse import PostgresPulse
from mindscape.infrastructure.postgres.recorder import PostgresLogs
from mindscape.infrastructure.postgres.replica import PostgresReplica
from mindscape.infrastructure.price_list import GenaiPrices
from mindscape.infrastructure.speech.ears import WhisperEars
from mindscape.infrastructure.speech.models import speaker_model, speech_model
from mindscape.infrastructure.speech.spool import SpoolFolder
from mindscape.projections.catalogue import PROJECTIONS
from mindscape.projections.folding import LIVE
from mindscape.projections.schemas import ensure_tables
from mindscape.settings import Settings


@dataclass(frozen=True)
class Storage:
    """What the worker, `rebuild` and `verify` work with."""

    views: Engine
    workspaces: Workspaces
    rates: RateCopier


@contextmanager
def open_storage(url: str) -> Iterator[Storage]:
    log, views = sync_engine(url, DURABLE), sync_engine(url, DERIVED)
    try:
        with outages():
            yield Storage(views, Workspaces(PostgresLogs(log)), RateCopier(GenaiPrices()))
    finally:
        log.dispose()
        views.dispose()


_embedder, _reranker = cache(EmbedderLoader), cache(RerankerLoader)


def make_embedder(settings: Settings) -> EmbedderSource:
    """One for each process. Nothing is loaded until it is asked for."""
    return _embedder(settings.embedder)


def configured_models(settings: Settings) -> dict[str, Model | None]:
    """By their roles; None for one that is switched off."""
    from mindscape.infrastructure.extractors.spotting import spotter_model

    # The default is large, and is fetched only for a first recording.
    speech, is_chosen = speech_model(settings.speech_model), settings.speech_model != Settings.speech_model
    return {
        "embedder": embedder_model(settings.embedder),
        "reranker": reranker_model(settings.reranker) if settings.reranker else None,
        "extractor": spotter_model(settings.extractor),
        "speech": speech if is_chosen or speech.find() else None,
        "speakers": speaker_model(settings.speaker_model) if settings.speaker_model else None,
    }


def make_recall(settings: Settings) -> Means:
    return Means(make_embedder(settings), _reranker(settings.reranker) if settings.reranker else None)


def make_language_model(settings: Settings) -> LanguageModel | None:
    """A key in the environment switches nothing on."""
    return AnthropicModel(settings.llm_model, settings.llm_seconds) if settings.llm else None


def make_narrator(reader: Reader, storage: Storage, settings: Settings) -> Narrator | None:
    model = make_language_model(settings)
    return Narrator(reader, storage.rates, model, Sensitivity(settings.llm_ceiling)) if model else None


def make_extractor(settings: Settings) -> Extractor:
    """Its patterns take a while to compile, which only the worker needs to do."""
    from mindscape.application.memory.relating import RelatingExtractor
    from mindscape.infrastructure.extractors.rules import RuleExtractor
    from mindscape.infrastructure.extractors.spotting import SpotterLoader, spotter_model

    model, language = spotter_model(settings.extractor), make_language_model(settings)
    rules = RuleExtractor(make_embedder(settings), SpotterLoader(model) if model else None)
    return RelatingExtractor(rules, language, Sensitivity(settings.llm_ceiling)) if language else rules


def make_messenger(settings: Settings) -> Messenger | None:
    """Apprise takes half a second to load, which only those who use it should wait for."""
    if not settings.notify:
        return None
    from mindscape.infrastructure.messenger import AppriseMessenger

    return AppriseMessenger(settings.notify)


@asynccontextmanager
async def notifying(services: Services) -> AsyncIterator[None]:
    settings = services.settings
    if (messenger := make_messenger(settings)) is None:
        yield
        return
    assert settings.database_url is not None
    url = settings.public_url or settings.url or ""
    with open_storage(settings.database_url) as storage:
        notifier = Notifier(
            storage.views, services.workspaces, services.reader, messenger, settings.notify_of, url
        )
        running = asyncio.create_task(notifier.run())
        try:
            yield
        finally:
            running.cancel()
            await asyncio.wait([running])


def make_lane(storage: Storage, settings: Settings) -> Lane:
    embedding = EmbeddingGenerator(storage.views, make_embedder(settings))
    understanding = Understander(storage.views, storage.workspaces, make_extractor(settings))
    return Lane(storage.views, embedding, understanding, storage.rates)


def make_credentials(settings: Settings) -> Credentials:
    return CredentialFiles(settings.home)


def make_ears(settings: Settings) -> Ears:
    return WhisperEars(settings.speech_model, settings.speaker_model, settings.speech_language)


def make_spool(settings: Settings) -> Spool:
    return SpoolFolder(settings.home, settings.max_spool_bytes)


def make_shelf(storage: Storage, settings: Settings) -> Shelf:
    return FolderShelf(storage.views, Home(settings.home), settings.backup_folder, settings.backup_keep)


def collect_garbage_rarely() -> None:
    """For processes that go on to handle batches: by default the collector walks each one many times."""
    gc.freeze()
    gc.set_threshold(50_000, 10, 10)
    # After each call to the database a thread waits this long for one that computes; by default 5 ms.
    sys.setswitchinterval(0.001)


def prepare_database(url: str) -> None:
    """Safe to run again, and from several processes at once."""
    from mindscape.infrastructure.postgres.migrations import migrate

    with open_storage(url) as storage:
        migrate(storage.views)
        with storage.views.begin() as connection:
            ensure_tables(connection, LIVE, PROJECTIONS)
        if DEFAULT_WORKSPACE not in storage.workspaces.heads():
            storage.workspaces.create(
                DEFAULT_WORKSPACE, Cause(SYSTEM, datetime.now().astimezone()), exist_ok=True
            )


@asynccontextmanager
async def open_parlour(storage: Storage, settings: Settings) -> AsyncIterator[Parlour]:
    from mindscape.infrastructure.chat import AnthropicChat, Line
    from mindscape.infrastructure.commons import open_commons

    def is_intact(workspace: str, position: int) -> bool:
        with outages():
            return check_stretch(storage.views, workspace, position - 1, position) is None

    asyncio.get_running_loop().set_default_executor(TwoPools())
    async with (
        open_commons(settings.redis_url) as (commons, relay),
        aclosing(Line(settings.llm_seconds)) as line,
    ):
        parlour = Parlour(
            commons, Drafts(relay), is_intact, PatternIndex(storage.views, make_embedder(settings))
        )
        chores: list[asyncio.Task[object]] = [asyncio.create_task(parlour.drafts.exchange())]
        if settings.llm:
            parlour.strong = AnthropicChat(line, settings.talk_model, "MINDSCAPE_TALK_MODEL")
            parlour.cheap = AnthropicChat(line, settings.llm_model, "MINDSCAPE_LLM_MODEL")
            chores.append(asyncio.create_task(line.warm()))
        try:
            yield parlour
        finally:
            await parlour.aclose()
            for chore in chores:
                chore.cancel()
            await asyncio.wait(chores)


@asynccontextmanager
async def open_replica(primary: AsyncEngine, settings: Settings) -> AsyncIterator[PostgresReplica | None]:
    if settings.read_database_url is None:
        yield None
        return
    async with aclosing(
        PostgresReplica(settings.read_database_url, primary, settings.max_query_seconds)
    ) as replica:
        replica.state.start()
        yield replica


@asynccontextmanager
async def open_services(settings: Settings) -> AsyncIterator[Services]:
    url = settings.database_url
    assert url is not None
    engine, pulse = read_engine(url, settings.max_query_seconds), PostgresPulse(url, unload_idle_models)
    with open_storage(url) as storage:
        listening = asyncio.create_task(pulse.listen(storage.workspaces.forget))
        try:
            authenticator = Authenticator(storage.workspaces, settings.owner_token)
            async with open_replica(engine, settings) as replica, open_parlour(storage, settings) as parlour:
                reader = Reader(engine, pulse, PROJECTIONS, replica=replica)
                yield Services(
                    settings,
                    storage.workspaces,
                    authenticator,
                    storage.rates,
                    reader,
                    Follower(reader),
                    make_recall(settings),
                    make_credentials(settings),
                    make_spool(settings),
                    make_narrator(reader, storage, settings),
                    Bookkeeper(make_shelf(storage, settings)),
                    parlour,
                )
        finally:
            listening.cancel()
            with suppress(asyncio.CancelledError):
                await listening
            await engine.dispose()
