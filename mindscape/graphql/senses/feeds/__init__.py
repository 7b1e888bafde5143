"""What became of the items of feeds."""
