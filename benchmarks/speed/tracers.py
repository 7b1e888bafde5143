"""Mindscape and Phoenix, each behind the same few calls."""

import socket
import subprocess
import sys
import time
import venv
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
import psutil
from platformdirs import user_cache_path

from tests.support.processes import descendants, eventually
from tests.support.scratch import clean_environment
from tests.support.server import MINDSCAPE, PLAIN

PHOENIX = ("arize-phoenix[pg]==20.26.1", "opentelemetry-sdk==1.45.3")


def installed_phoenix() -> Path:
    folder = user_cache_path("mindscape-benchmarks") / "phoenix"
    if not (program := folder / "bin" / "phoenix").exists():
        print(f"Installing {PHOENIX[0]} into {folder}.", file=sys.stderr)
        venv.create(folder, with_pip=True)
        subprocess.run([folder / "bin" / "pip", "install", "--quiet", *PHOENIX], check=True)
    return program


class Tracer:
    health: str
    listing: str
    one_trace: str

    def __init__(self, home: Path) -> None:
        self.home = home
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, timeout=600, **PLAIN)
        self.command: list[str] = []
        self.environment: dict[str, str] = {}

    @contextmanager
    def running(self) -> Iterator[float]:
        """Gives the seconds from its command to its first healthy answer."""
        began = time.perf_counter()
        with (self.home / "output.log").open("a") as log:
            streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self.process = subprocess.Popen(self.command, env=self.environment, cwd=self.home, **streams)
        try:
            eventually(self._is_healthy, 600, 0.05)
            yield time.perf_counter() - began
        finally:
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(120)
            self.process.kill()

    def _is_healthy(self) -> bool:
        if self.process.poll() is not None:
            raise SystemExit((self.home / "output.log").read_text()[-3000:])
        try:
            return self.http.get(self.health).is_success
        except httpx.TransportError:
            return False

    def memory(self) -> int:
        """Resident bytes of all its processes but Postgres. Pages that two share count twice."""
        own = [psutil.Process(self.process.pid), *descendants(self.process.pid)]
        return sum(each.memory_info().rss for each in own if "postgres" not in each.name())

    def send(self, body: bytes) -> httpx.Response:
        protobuf = {"Content-Type": "application/x-protobuf"}
        return self.http.post("/v1/traces", content=body, headers=protobuf).raise_for_status()

    def ask(self, query: str, **variables: Any) -> Any:
        answer = self.http.post("/graphql", json={"query": query, "variables": variables}).json()
        if answer.get("errors"):
            raise SystemExit(f"{query}\n{answer['errors']}")
        return answer["data"]


class Mindscape(Tracer):
    token = "benchmark"
    health = "/health"
    listing = """{ mind { traces(first: 50) { nodes {
        id name status startedAt durationMs inputPreview spanCount usage { inputTokens outputTokens costUsd }
    } } } }"""
    one_trace = """query ($id: ID!) { mind { trace(id: $id) { durationMs spans(first: 100) { nodes {
        id parentId name kind status startedAt durationMs usage { inputTokens outputTokens }
    } } } } }"""

    def __init__(self, home: Path) -> None:
        super().__init__(home)
        self.command = [*MINDSCAPE, "serve", "--port", str(self.port)]
        self.environment = clean_environment(home, MINDSCAPE_OWNER_TOKEN=self.token, MINDSCAPE_GRPC_PORT=0)
        self.http.headers["Authorization"] = f"Bearer {self.token}"

    def settle(self) -> int:
        """Wait for every projection to reach the head, and return that."""
        head = self.ask("{ status { head } }")["status"]["head"]
        eventually(
            lambda: self.ask("{ status { projected } }")["status"]["projected"] >= head, 60 + head / 2000
        )
        return int(head)


class Phoenix(Tracer):
    health = "/readyz"
    listing = """{ getProjectByName(name: "default") {
        spans(first: 50, filterCondition: "parent_id is None", sort: {col: startTime, dir: desc}) {
            edges { node {
                name statusCode startTime latencyMs input { truncatedValue }
                cumulativeTokenCountPrompt cumulativeTokenCountCompletion
                trace { traceId numSpans costSummary { total { cost } } }
    } } } } }"""
    one_trace = """query ($id: ID!) { getProjectByName(name: "default") {
        trace(traceId: $id) { latencyMs spans(first: 100) { edges { node {
            spanId parentId name spanKind statusCode startTime latencyMs tokenCountPrompt tokenCountCompletion
    } } } } } }"""

    def __init__(self, home: Path, program: Path, database_url: str) -> None:
        super().__init__(home)
        self.command = [str(program), "serve"]
        self.environment = clean_environment(
            home,
            PHOENIX_HOST="127.0.0.1",
            PHOENIX_PORT=self.port,
            PHOENIX_WORKING_DIR=home,
            PHOENIX_SQL_DATABASE_URL=database_url,
            PHOENIX_TELEMETRY_ENABLED="false",
            PHOENIX_ALLOW_EXTERNAL_RESOURCES="false",
        )

    def spans(self) -> int:
        return int(self.ask('{ it: getProjectByName(name: "default") { recordCount } }')["it"]["recordCount"])

    def has_trace(self, id: str) -> bool:
        query = 'query ($id: ID!) { it: getProjectByName(name: "default") { trace(traceId: $id) { id } } }'
        return self.ask(query, id=id)["it"]["trace"] is not None
