"""Changing the boards, and following them."""
