"""Memory, the board and actions as tools of the Model Context Protocol."""
