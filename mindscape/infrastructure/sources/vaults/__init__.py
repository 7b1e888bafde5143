"""Reading the notes of a vault from its files."""
