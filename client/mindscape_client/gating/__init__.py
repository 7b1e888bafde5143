"""Asking before acting. Unlike a report, all of this waits for the server, and fails closed."""
