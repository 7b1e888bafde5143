"""Extractors: the rules with their lists of names, and the models that can join them."""
