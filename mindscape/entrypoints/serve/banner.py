"""What `serve` prints when it is ready. Every command in it can be pasted into another shell."""

import json
import os
import shlex
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import quote
from urllib.request import getproxies

from mindscape.domain.workspaces import SAMPLE_WORKSPACE
from mindscape.settings import Settings, default_home

FIRST_QUERY = "{ mind { position usage { spans costUsd } } }"


@dataclass(frozen=True)
class Banner:
    url: str
    link: str
    token: str
    otlp: str
    otlp_grpc: str | None
    otlp_needs_token: bool
    opens_sample: bool
    cli: str
    curl: str
    home: str
    pid: int

    @classmethod
    def of(
        cls, settings: Settings, url: str, grpc_url: str | None, loopback: bool, *, opens_sample: bool
    ) -> "Banner":
        public_url, token = settings.public_url or url, settings.owner_token or ""
        place = f"?workspace={SAMPLE_WORKSPACE}" if opens_sample else ""
        return cls(
            url=url,
            link=f"{public_url}/{place}#token={quote(token, safe='')}",
            token=token,
            otlp=f"{public_url}/v1/traces",
            otlp_grpc=grpc_url,
            opens_sample=opens_sample,
            otlp_needs_token=bool(settings.public_url) or not loopback,
            cli=_cli(settings.home),
            curl=_curl(url, token, opens_sample),
            home=str(settings.home),
            pid=os.getpid(),
        )

    def as_json(self) -> str:
        return json.dumps(asdict(self))

    def as_text(self) -> str:
        access = "needs `Authorization: Bearer <token>`" if self.otlp_needs_token else "needs no token"
        sample = "The link and the curl line open sample data. Your own workspace is one click away.\n"
        grpc = f"; gRPC at {self.otlp_grpc}" if self.otlp_grpc else ""
        return (
            f"\nMindscape is running, with its home in {self.home}. Ctrl-C stops it.\n"
            f"{sample if self.opens_sample else ''}\n"
            f"  Sign in   {self.link}\n"
            f"  Traces    {self.otlp}  (OTLP/HTTP{grpc}; {access})\n"
            f"  Connect   {self.cli} connect claude-code\n"
            f"  CLI       {self.cli} status\n"
            f"  GraphQL   {self.curl}\n"
        )


def _cli(home: Path) -> str:
    # A full path, since the other shell may not have this environment on its PATH.
    script = Path(sys.argv[0]).absolute()
    command = [str(script)] if script.name == "mindscape" else [sys.executable, "-P", "-m", "mindscape"]
    variable = "" if home == default_home() else f"MINDSCAPE_HOME={shlex.quote(str(home))} "
    return variable + shlex.join(command)


def _curl(url: str, token: str, of_sample: bool) -> str:
    # Curl would hand even a request for this machine, and the token with it, to the user's proxy.
    direct = ["--noproxy", "*"] if {"http", "all"} & getproxies().keys() else []
    headers = ["-H", f"Authorization: Bearer {token}", "-H", "Content-Type: application/json"]
    headers += ["-H", f"Mindscape-Workspace: {SAMPLE_WORKSPACE}"] if of_sample else []
    body = json.dumps({"query": FIRST_QUERY})
    return shlex.join(["curl", "-sS", *direct, f"{url}/graphql", *headers, "-d", body])
