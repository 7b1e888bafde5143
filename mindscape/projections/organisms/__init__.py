"""Organisms: who has been seen, and which of their spans matter at an instant."""
