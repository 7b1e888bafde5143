"""The library of patterns, and the vectors of its examples."""
