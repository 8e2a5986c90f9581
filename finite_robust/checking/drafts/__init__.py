"""Instances in a form that can be edited: a matrix for each argument, with a column per point."""
