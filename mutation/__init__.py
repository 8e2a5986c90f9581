"""Mutation testing of the mathematical code. See docs/mutation.md."""
