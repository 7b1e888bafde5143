"""Listening to channels, and handing what is heard to the lane."""
