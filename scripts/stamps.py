"""Know by content whether a step must run again: after a clone or a checkout, file times say nothing."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Stamp:
    path: Path
    digest: str

    @classmethod
    def of(cls, path: Path, inputs: Iterable[Path]) -> "Stamp":
        digest = hashlib.sha256()
        for file in sorted(inputs):
            digest.update(bytes(file.relative_to(ROOT)) + hashlib.sha256(file.read_bytes()).digest())
        return cls(path, digest.hexdigest())

    def is_fresh(self) -> bool:
        return self.path.exists() and self.path.read_text() == self.digest

    def write(self) -> None:
        self.path.write_text(self.digest)
