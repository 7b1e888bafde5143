"""What was used, and what the night has archived."""
