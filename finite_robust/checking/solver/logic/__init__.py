"""The formulas that a claim is read into. They know no Python and no z3."""
