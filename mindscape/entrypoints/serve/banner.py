"""What `serve` prints when it is ready. Every command in it can be pasted into another shell."""

import json
import os
import shlex
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import quote
from urllib.request import getproxies

from mindscape.settings import Settings, default_home

FIRST_QUERY = "{ mind { position usage { spans costUsd } } }"


@dataclass(frozen=True)
class Banner:
    url: str
    link: str
    token: str
    otlp: str
    otlp_needs_token: bool
    cli: str
    curl: str
    home: str
    pid: int

    @classmethod
    def of(cls, settings: Settings, url: str, token: str, loopback: bool) -> "Banner":
        public_url = settings.public_url or url
        return cls(
            url=url,
            link=f"{public_url}/#token={quote(token, safe='')}",
            token=token,
            otlp=f"{public_url}/v1/traces",
            otlp_needs_token=bool(settings.public_url) or not loopback,
            cli=_cli(settings.home),
            curl=_curl(url, token),
            home=str(settings.home),
            pid=os.getpid(),
        )

    def as_json(self) -> str:
        return json.dumps(asdict(self))

    def as_text(self) -> str:
        access = "needs `Authorization: Bearer <token>`" if self.otlp_needs_token else "needs no token"
        return (
            f"\nMindscape is running, with its home in {self.home}. Ctrl-C stops it.\n\n"
            f"  Sign in   {self.link}\n"
            f"  Traces    {self.otlp}  (OTLP/HTTP; {access})\n"
            f"  CLI       {self.cli} status\n"
            f"  GraphQL   {self.curl}\n"
        )


def _cli(home: Path) -> str:
    # A full path, since the other shell may not have this environment on its PATH.
    script = Path(sys.argv[0]).absolute()
    command = [str(script)] if script.name == "mindscape" else [sys.executable, "-P", "-m", "mindscape"]
    variable = "" if home == default_home() else f"MINDSCAPE_HOME={shlex.quote(str(home))} "
    return variable + shlex.join(command)


def _curl(url: str, token: str) -> str:
    # Curl would hand even a request for this machine, and the token with it, to the user's proxy.
    direct = ["--noproxy", "*"] if {"http", "all"} & getproxies().keys() else []
    headers = ["-H", f"Authorization: Bearer {token}", "-H", "Content-Type: application/json"]
    body = json.dumps({"query": FIRST_QUERY})
    return shlex.join(["curl", "-sS", *direct, f"{url}/graphql", *headers, "-d", body])
