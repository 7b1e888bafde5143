"""The morning: promises, habits, nudges and the briefing."""
