"""Brains. A module here joins the registry by listing its `BrainKind`s in `KINDS`."""
