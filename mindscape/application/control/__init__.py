"""Commands about actions, trust, policy and overrides."""
