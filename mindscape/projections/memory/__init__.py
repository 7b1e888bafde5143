"""Memory's read models. They hold ids and numbers, and lose their rows when content is erased."""
