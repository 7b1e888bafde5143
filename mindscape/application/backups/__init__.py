"""Backing up, erasing again after a restore, and moving a log between workspaces."""
