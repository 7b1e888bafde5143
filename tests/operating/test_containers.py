"""No engine runs these files here, so at least what they say of Mindscape must be true."""

import json
import re
import shlex
import subprocess
import sys
from dataclasses import fields

import click
import yaml

from mindscape.entrypoints.cli import mindscape
from mindscape.settings import Settings
from tests.support.scratch import CHECKOUT

DOCKERFILE = (CHECKOUT / "Dockerfile").read_text().replace("\\\n", "")
SERVICES = yaml.safe_load((CHECKOUT / "compose.yaml").read_text())["services"]


def test_the_services_have_real_settings_and_commands():
    image = dict(shlex.split(line)[0].split("=", 1) for line in re.findall(r"(?m)^ENV (.*)", DOCKERFILE))
    known = {f"MINDSCAPE_{setting.name.upper()}" for setting in fields(Settings)}
    for service in (SERVICES["api"], SERVICES["worker"]):
        given = {name: re.sub(r"\$\{\w+:-(.*)\}", r"\1", it) for name, it in service["environment"].items()}
        assert {name for name in image | given if name.startswith("MINDSCAPE_")} <= known
        settings = Settings.from_environment(image | given)
        assert service["volumes"] == [f"home:{settings.home}"]
        name, *arguments = service["command"]
        mindscape.get_command(click.Context(mindscape), name).make_context(name, arguments)
    published = [port for service in SERVICES.values() for port in service.get("ports", [])]
    assert f"127.0.0.1:4318:{settings.port}" in published
    assert all(port.startswith("127.0.0.1:") for port in published)


def test_the_health_check_passes_on_a_running_server(shared_server):
    _, *check = json.loads(re.search(r"(?m)^HEALTHCHECK .* CMD (.*)", DOCKERFILE)[1])
    subprocess.run([sys.executable, *check], env={"MINDSCAPE_PORT": str(shared_server.port)}, check=True)
