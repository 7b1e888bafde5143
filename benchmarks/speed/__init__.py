"""The table of speed in docs/performance.md, with Phoenix and raw COPY measured in the same run."""
