"""Traces: their spans, the runs that they form, and their usage."""
