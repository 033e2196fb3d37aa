"""Parameter studies, and the experiments of the two papers."""
