"""Adapters for Postgres, conda-forge, price lists and outside formats."""
