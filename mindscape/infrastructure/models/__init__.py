"""Models: finding, fetching, loading and running them."""
