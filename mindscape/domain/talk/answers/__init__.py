"""Answers that rules compute from a bundle. They say no more than it shows."""
