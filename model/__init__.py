"""Worlds, their Mesa models, the sense-decide-act loop, and evolution."""
