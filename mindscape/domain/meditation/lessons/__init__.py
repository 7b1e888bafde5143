"""Mistakes that recur across runs, and the rules that they become."""
