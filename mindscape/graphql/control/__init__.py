"""The schema of actions, trust, policy and overrides."""
