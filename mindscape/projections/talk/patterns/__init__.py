"""The library of patterns, its uses, and its vectors."""
