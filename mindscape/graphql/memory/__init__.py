"""Memory's types, reads and commands."""
