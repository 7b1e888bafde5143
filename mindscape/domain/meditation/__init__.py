"""The agent reviews its own log, proposes changes, and checks whether they worked."""
