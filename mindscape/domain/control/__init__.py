"""Actions, trust, policy and overrides: what an agent may do, and who says so."""
