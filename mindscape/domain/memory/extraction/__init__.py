"""Rules that read English: who and what a message names, and what it says of them."""
