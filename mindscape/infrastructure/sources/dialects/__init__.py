"""The attribute names of each producer of spans. A new one is a file here and a line in `interpret`."""
