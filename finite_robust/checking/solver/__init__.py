"""The solver engine: run a claim on symbolic objects, and hand the resulting formulas to z3."""
