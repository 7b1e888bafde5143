"""Backups, the ledger of erasures beside them, and exported logs."""
