"""The papers' algorithms, each in a file of its name."""
