"""The CLI's way to a running server."""

import json
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import httpx

from mindscape.domain.errors import MindscapeError, Refused, Unavailable
from mindscape.domain.workspaces import is_workspace_name
from mindscape.infrastructure.home import Home
from mindscape.settings import Settings

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Client:
    def __init__(
        self,
        workspace: str | None = None,
        settings: Settings | None = None,
        *,
        patient: bool = False,
        seconds: float = 120,
    ) -> None:
        settings = settings or Settings.from_environment()
        local = None if settings.url and settings.token else Home(settings.home).server()
        url = settings.url or (local and local.url)
        if not url:
            raise Unavailable(
                f"No Mindscape is running on {settings.home}. Start it with `mindscape serve`, "
                "or set MINDSCAPE_HOME, or MINDSCAPE_URL and MINDSCAPE_TOKEN."
            )
        # The home's token goes only to the home's own server.
        own = local.token if local and is_same_server(url, local.url) else None
        token, workspace = settings.token or own or settings.owner_token, workspace or settings.workspace
        if workspace and not is_workspace_name(workspace):
            raise Refused(f"No workspace is named {workspace!r}. `mindscape workspace list` shows them.")
        headers = {"Authorization": token and f"Bearer {token}", "Mindscape-Workspace": workspace}
        self.url = url
        self.settings = settings
        address = httpx.URL(url)
        is_plain = address.scheme == "http"
        self._http = httpx.Client(
            base_url=url,
            headers={name: value for name, value in headers.items() if value},
            timeout=httpx.Timeout(None if patient else seconds, connect=5),
            # A proxy cannot reach this machine's loopback.
            trust_env=address.host not in _LOOPBACK,
            # Plain HTTP needs no authorities, and reading them takes longer than most requests.
            # Left to `trust_env`, SSL_CERT_FILE would not count for a proxy on this machine.
            verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if is_plain else httpx.create_ssl_context(),
        )

    def close(self) -> None:
        self._http.close()

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except httpx.TransportError as error:
            raise Unavailable(
                f"Cannot reach Mindscape at {self.url}: {str(error).rstrip('.') or type(error).__name__}. "
                "Start it, or correct MINDSCAPE_URL."
            ) from None

    def post(self, path: str, body: bytes, content_type: str, timeout: float | None = None) -> httpx.Response:
        headers, limit = {"Content-Type": content_type}, timeout or self._http.timeout
        with self._reaching():
            return self._http.post(path, content=body, headers=headers, timeout=limit)

    def upload(self, path: str, file: IO[bytes]) -> Any:
        """However long the server takes over it."""
        with self._reaching():
            response = self._http.post(path, content=file, timeout=httpx.Timeout(None, connect=5))
        if response.status_code != 200:
            raise self.failure(response)
        return self._parsed(response)

    def download(self, path: str) -> Iterator[bytes]:
        with self._streaming("GET", path) as stream:
            yield from stream.iter_bytes()

    @contextmanager
    def _streaming(self, method: str, path: str, **request: Any) -> Iterator[httpx.Response]:
        with self._reaching(), self._http.stream(method, path, **request) as stream:
            if stream.status_code != 200:
                stream.read()
                raise self.failure(stream)
            yield stream

    def execute(
        self, query: str, variables: dict[str, Any] | None = None, operation: str | None = None
    ) -> Any:
        """The whole GraphQL response."""
        request = {"query": query, "variables": variables, "operationName": operation}
        response = self.post("/graphql", json.dumps(request).encode(), "application/json")
        if response.status_code != 200:
            raise self.failure(response)
        return self._parsed(response)

    def ask(self, query: str, **variables: Any) -> Any:
        return data_of(self.execute(query, variables))

    def command(self, name: str, input: dict[str, Any], fields: str = "") -> Any:
        """Run the mutation `name`, and return its receipt."""
        kind = f"{name[0].upper()}{name[1:]}Input"
        selection = f"{{ position errors {{ message }} {fields} }}"
        query = f"mutation($input: {kind}!) {{ {name}(input: $input) {selection} }}"
        receipt = self.ask(query, input=input)[name]
        if errors := receipt.pop("errors"):
            raise Refused(errors[0]["message"])
        return receipt

    def subscribe(self, query: str, variables: dict[str, Any], operation: str | None = None) -> Iterator[Any]:
        request = {"query": query, "variables": variables, "operationName": operation}
        headers = {"Accept": "text/event-stream", "Content-Type": "application/json"}
        with self._streaming("POST", "/graphql", content=json.dumps(request), headers=headers) as stream:
            for line in stream.iter_lines():
                if line.startswith("data:") and line[5:].strip():
                    yield json.loads(line[5:])

    def failure(self, response: httpx.Response) -> MindscapeError:
        kind = Unavailable if response.status_code in (502, 503, 504) else Refused
        try:
            return kind(response.json()["errors"][0]["message"])
        except (ValueError, LookupError, TypeError):
            return kind(
                f"{self.url} answered {response.status_code}, and not as Mindscape does. Check MINDSCAPE_URL."
            )

    def _parsed(self, response: httpx.Response) -> Any:
        try:
            return response.json()
        except ValueError:
            raise self.failure(response) from None


def data_of(response: Any) -> Any:
    if errors := response.get("errors"):
        away = errors[0].get("extensions", {}).get("code") == Unavailable.code
        raise (Unavailable if away else Refused)(errors[0]["message"])
    return response["data"]


def is_same_server(one: str, other: str) -> bool:
    a, b = httpx.URL(one), httpx.URL(other)
    return a.port == b.port and (a.host == b.host or (a.host in _LOOPBACK and b.host in _LOOPBACK))
