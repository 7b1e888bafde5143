"""A language model by Anthropic's SDK, which reads its own variables for the key and the address."""

import logging
import threading
import time
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from mindscape.application.clock import now
from mindscape.application.language import Answer, NoAnswer
from mindscape.domain.language import ModelCall
from mindscape.domain.spans import Tokens

if TYPE_CHECKING:
    from anthropic import Anthropic
    from anthropic.types import Message, OutputConfigParam

NO_KEY = "The language model has no key. Set ANTHROPIC_API_KEY."

_REST = 60.0
"""Seconds without calls after an outage, so that work which can do without does not wait for each."""

_STOPS = {
    "refusal": "The language model refused.",
    "max_tokens": "The language model's answer was cut short.",
    "model_context_window_exceeded": "The text is too long for the language model.",
}
_REMEDIES = {
    401: " Check ANTHROPIC_API_KEY.",
    403: " Check ANTHROPIC_API_KEY.",
    404: " Check {}.",
    429: " It is asked too often.",
    529: " It is overloaded.",
}
_OF_ONE_REQUEST = (400, 413, 422)

T = TypeVar("T")

logger = logging.getLogger(__name__)


class AnthropicModel:
    def __init__(self, model: str, seconds: float) -> None:
        self._model = model
        self._seconds = seconds
        self._client: Anthropic | None = None
        self._lock = threading.Lock()
        self._outage = ""
        self._rest_until = 0.0

    def ask(self, instructions: str, data: Any, shape: type[T], most_tokens: int) -> Answer[T]:
        if time.monotonic() < self._rest_until:
            raise NoAnswer(self._outage)
        began = now()
        call = ModelCall("anthropic", self._model, began, began)
        try:
            reply = self._send(instructions, data, shape, most_tokens)
            call = replace(call, tokens=tokens_of(reply))
            return Answer(_value(reply, shape), _ended(call))
        except Exception as error:
            why = str(error) if isinstance(error, NoAnswer) else self._explain(error)
            raise NoAnswer(why, replace(_ended(call), failure=why)) from None

    def _send(self, instructions: str, data: Any, shape: type, most_tokens: int) -> "Message":
        import anthropic

        with self._lock:
            # Its own spans would record the call a second time.
            client = self._client or anthropic.Anthropic(
                timeout=self._seconds, max_retries=1, open_telemetry=False
            )
            self._client = client
        if not (client.api_key or client.auth_token or client.credentials):
            raise NoAnswer(self._rest(NO_KEY))
        # Not `parse`, which fails on a refusal before its tokens can be counted.
        return client.messages.create(
            model=self._model,
            max_tokens=most_tokens,
            system=instructions,
            messages=[{"role": "user", "content": msgspec.json.encode(data).decode()}],
            output_config=output_config(shape),
        )

    def _explain(self, error: Exception) -> str:
        why = explained(error, self._seconds, "MINDSCAPE_LLM_MODEL")
        return why if getattr(error, "status_code", None) in _OF_ONE_REQUEST else self._rest(why)

    def _rest(self, why: str) -> str:
        if why != self._outage:
            logger.warning("%s", why)
        self._outage, self._rest_until = why, time.monotonic() + _REST
        return why


def explained(error: Exception, seconds: float, variable: str) -> str:
    """Not in the error's own words, which may quote the request. `variable` names the model."""
    import anthropic

    if isinstance(error, anthropic.APIStatusError):
        remedy = _REMEDIES.get(error.status_code, "").format(variable)
        return f"The language model answered {error.status_code}.{remedy}"
    if isinstance(error, anthropic.APITimeoutError):
        return f"The language model took over {seconds:g} s (MINDSCAPE_LLM_SECONDS)."
    if isinstance(error, anthropic.APIConnectionError):
        return "The language model cannot be reached."
    return f"The call to the language model failed with {type(error).__name__}."


def output_config(shape: type) -> "OutputConfigParam":
    import anthropic

    return {"format": {"type": "json_schema", "schema": anthropic.transform_schema(schema_of(shape))}}


def schema_of(shape: type) -> dict[str, Any]:
    """With the object itself at the top, where msgspec would put a reference."""
    _, parts = msgspec.json.schema_components([shape])
    top = parts.pop(shape.__name__)
    for part in parts.values():
        if "enum" in part:
            part["type"] = "string"
    return {**top, "$defs": parts} if parts else top


def _value(reply: "Message", shape: type[T]) -> T:
    if reply.stop_reason in _STOPS:
        raise NoAnswer(_STOPS[reply.stop_reason])
    try:
        return msgspec.json.decode(
            "".join(each.text for each in reply.content if each.type == "text"), type=shape
        )
    except (msgspec.DecodeError, UnicodeError):
        raise NoAnswer("The language model's answer was not in the form asked for.") from None


def tokens_of(reply: "Message") -> Tokens:
    usage = reply.usage
    return Tokens(
        input=int(usage.input_tokens),
        cache_read=usage.cache_read_input_tokens or 0,
        cache_write=usage.cache_creation_input_tokens or 0,
        output=int(usage.output_tokens),
    )


def _ended(call: ModelCall) -> ModelCall:
    return replace(call, ended_at=max(call.started_at, now()))
