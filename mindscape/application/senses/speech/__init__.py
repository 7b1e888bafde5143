"""From audio to messages with speakers."""
