"""Boosting algorithms. Each returns a frozen run whose rounds can be inspected."""
