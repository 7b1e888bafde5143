"""The six layers of a meditation. Each reads a `History`, and gives findings and remarks."""
