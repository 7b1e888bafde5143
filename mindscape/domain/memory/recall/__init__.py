"""What recall looks for in a question, and how it ranks what it finds."""
