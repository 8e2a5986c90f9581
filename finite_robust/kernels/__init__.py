"""Loops over bits, indices and integer weights. Nothing here knows a point or a label."""
