"""The Mesa agents of the worlds."""
