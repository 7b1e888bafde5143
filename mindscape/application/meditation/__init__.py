"""Meditating, and acting on what comes of it."""
