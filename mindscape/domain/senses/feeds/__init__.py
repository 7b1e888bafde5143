"""Feeds: their items, and which of them are worth keeping."""
