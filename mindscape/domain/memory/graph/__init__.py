"""The graph: entities and facts, how findings join it, and how the owner corrects it."""
