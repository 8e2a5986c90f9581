"""A proof as one file of core Lean 4."""
