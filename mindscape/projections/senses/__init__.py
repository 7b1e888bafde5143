"""Queries of what the channels have heard."""
