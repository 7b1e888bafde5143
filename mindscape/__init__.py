"""Mindscape: a self-hosted glass mind for AI agents."""
