"""What agents report through their hooks, while they work."""
