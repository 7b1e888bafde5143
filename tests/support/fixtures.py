"""Fixtures that tests of every folder use."""
