"""One command that starts, watches and stops every part of an installation."""
