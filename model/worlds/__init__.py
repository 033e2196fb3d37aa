"""Worlds. A module here joins the registry by listing its `WorldKind`s in `KINDS`."""
