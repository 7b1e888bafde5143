"""The Nightly Garden and the dream diary."""
