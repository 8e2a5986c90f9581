"""The lessons, one to a file. Each has a `SCRIPT`."""
