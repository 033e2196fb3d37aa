"""The laboratory in a browser. `server` starts it, and `pages` is what Solara runs."""
