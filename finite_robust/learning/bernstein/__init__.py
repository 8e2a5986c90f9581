"""The supremum of a piecewise polynomial on a simplex, between exact bounds.

A probability of failure is a polynomial in the masses, between the planes where some risk equals ε.
An expected risk is a single polynomial. On a simplex, a polynomial never exceeds its largest
Bernstein coefficient, so the search splits simplices until those are low enough. Coefficients are
integers, and round only up. Floats only choose what to split.
"""
