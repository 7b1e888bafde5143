"""Talking with the assistant."""
