"""Strawberry types, resolvers and loaders."""
