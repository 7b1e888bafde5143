"""The Outside Observer and the Knowledge Tagger."""
