"""Reading a vault into memory. A page is one of its notes, and each passage of a page is a message."""
