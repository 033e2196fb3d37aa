"""Plumbing that knows nothing of brains or worlds: compilation, randomness, settings and files."""
