"""The protocols of the channels, and the keeping of their credentials."""
