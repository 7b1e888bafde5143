"""Patterns of behaviour: the library, how a turn is matched, and the review of each use."""
