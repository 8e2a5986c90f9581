"""A learner's worst case over all distributions, by a Bernstein search."""
