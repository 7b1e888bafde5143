"""Mail, and the replies to it."""
