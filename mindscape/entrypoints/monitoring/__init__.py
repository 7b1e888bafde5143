"""What Mindscape tells its operator about itself: metrics, and its own log."""
