"""Learners of one kind, made from learners of another."""
