"""Views of actions, trust, policy and overrides."""
