"""Mail, as the log has it."""
