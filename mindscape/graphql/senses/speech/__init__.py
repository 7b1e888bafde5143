"""Recordings and their speakers."""
