"""Animarium: a laboratory for evolving, teaching and looking inside small goal-seeking brains."""
