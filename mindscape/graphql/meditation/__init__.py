"""Meditations, proposals, lessons, and what agents read of them."""
