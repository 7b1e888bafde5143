"""Channels, and what is heard through them."""
