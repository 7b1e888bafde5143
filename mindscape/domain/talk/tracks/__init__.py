"""The background tracks, and what each of them finds."""
