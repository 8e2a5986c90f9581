"""Proofs that a person can read, an exact checker can recheck, and Lean can check."""
