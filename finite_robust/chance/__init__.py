"""Random choices, and the exact law of a function that makes them. It knows no domain type."""
