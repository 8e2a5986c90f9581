"""Learners: any callable from data to a classifier."""
