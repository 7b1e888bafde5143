"""Remembering, the lane that works through messages, recall and erasure."""
