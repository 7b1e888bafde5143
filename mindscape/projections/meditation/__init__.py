"""What a meditation reads, and what it has recorded. It has no tables of its own."""
