"""Organisms: who has been seen, how each stands at an instant, their steps, their currents, and health."""
