"""The Nightly Garden, its steps and its narrator."""
