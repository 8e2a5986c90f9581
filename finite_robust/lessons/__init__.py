"""Guided lessons: a few sentences, the code that a student could type, and its live result."""
