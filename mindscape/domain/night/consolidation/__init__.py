"""What Consolidation decides: duplicates, promotions and communities."""
