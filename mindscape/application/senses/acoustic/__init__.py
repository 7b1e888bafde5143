"""The Acoustic Monitor."""
