"""The supremum of a piecewise polynomial on a simplex, between exact bounds."""
