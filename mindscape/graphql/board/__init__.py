"""Boards and their cards."""
