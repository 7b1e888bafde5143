"""The Omi Stream Receiver."""
