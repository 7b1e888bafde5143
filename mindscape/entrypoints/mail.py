"""The worker's Email Agent."""

from mindscape.application.senses.mail.agent import EmailAgent
from mindscape.application.senses.mail.drafting import Drafter
from mindscape.application.senses.mail.posting import Postman
from mindscape.bootstrap import Storage, make_credentials, make_embedder, make_language_model
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.infrastructure.channels.smtp import post
from mindscape.settings import Settings


def make_email_agent(storage: Storage, settings: Settings) -> EmailAgent:
    drafter = None
    if model := make_language_model(settings):
        ceiling, budget = Sensitivity(settings.llm_ceiling), settings.talk_daily_usd
        drafter = Drafter(storage.views, storage.rates, model, make_embedder(settings), ceiling, budget)
    return EmailAgent(storage.views, Postman(post, make_credentials(settings)), drafter)
