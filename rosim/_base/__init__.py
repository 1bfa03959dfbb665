"""Plumbing that the whole package shares: checking input, digits, progress, writing files."""
