"""Programs from conda-forge, installed into a folder of their own."""

from mindscape.infrastructure.conda.prefix import DownloadFailed, ensure_prefix

__all__ = ["DownloadFailed", "ensure_prefix"]
