"""Cards, as they stood at any instant."""
