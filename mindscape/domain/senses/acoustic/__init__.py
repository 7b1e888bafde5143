"""Telling a smoke alarm in audio, and a call for help in words."""
