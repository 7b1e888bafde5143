"""Read models. Each has its tables, its fold and its queries."""
