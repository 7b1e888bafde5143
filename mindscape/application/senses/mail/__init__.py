"""Reading a mailbox, and the Email Agent."""
