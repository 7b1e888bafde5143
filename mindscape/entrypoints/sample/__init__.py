"""The sample workspace: made-up days of two agents, recorded through the real commands."""
