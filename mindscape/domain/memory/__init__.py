"""Memory: messages kept whole, what was understood of them, and how they are found again."""
