"""Pictures of worlds and brains, plots, and the Solara app."""
