"""Measurements. None of them runs in the tests."""
