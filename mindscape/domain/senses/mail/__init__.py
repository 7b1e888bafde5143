"""Mail: what has come, how it is sorted, and the reply to it."""
