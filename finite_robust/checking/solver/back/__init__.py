"""The back end: from formulas to proofs, and to instances on a few points."""
