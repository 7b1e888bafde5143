"""Commands and reactors, and the ports that they need."""
