"""One module for each command of `run.py`, with a `main(args)`."""
