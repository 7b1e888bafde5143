"""Recordings, what is said in them, and by whom."""
