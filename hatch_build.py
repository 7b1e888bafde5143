"""The build hook, which puts the web bundle and the migrations into the wheel."""

import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

sys.path.insert(0, str(Path(__file__).parent))

from scripts import web

# What `mindscape.infrastructure.conda` imports, in the versions that the project asks for.
CONDA_INSTALLER = ("msgspec", "platformdirs", "py-rattler", "rich")


class BundleHook(BuildHookInterface):  # type: ignore[type-arg]
    def dependencies(self) -> list[str]:
        if web.node_on_path():
            return []
        wanted = self.metadata.core.dependencies_complex.values()
        return ["pyyaml", *(str(each) for each in wanted if each.name in CONDA_INSTALLER)]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        web.build()
        if version != "editable":  # A checkout reads its migrations where they are.
            build_data["force_include"][str(web.ROOT / "alembic")] = "mindscape/migrations"
