"""Reading a feeling from a turn's words."""
